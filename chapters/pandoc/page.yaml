# pandoc's options for the page.
to: html
standalone: true
table-of-contents: true
wrap: none
columns: 200 # or a wide table in the source would fix the widths of its columns
template: chapters/pandoc/template.html
filters:
  - chapters/pandoc/book.lua
css:
  - chapters/pandoc/page.css
  - chapters/pandoc/evidence.css
  - chapters/pandoc/print.css
