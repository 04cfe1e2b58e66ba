# pandoc's options for the page.
to: html
standalone: true
table-of-contents: true
wrap: none
template: chapters/pandoc/template.html
filters:
  - chapters/pandoc/book.lua
css:
  - chapters/pandoc/page.css
  - chapters/pandoc/evidence.css
  - chapters/pandoc/print.css
