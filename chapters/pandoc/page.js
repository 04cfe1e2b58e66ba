// What a script adds to the page. Everything can be read without it.
// pandoc reads this file as a template, so it can hold no dollar sign.
const one = selector => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const targetOf = link => document.getElementById(link.hash.slice(1));

// A link opens its target: a folded card, or a source file. A file adds nothing to the history.
function reveal(target, event) {
  one("dialog[open]")?.close();
  target?.closest("details")?.setAttribute("open", "");
  const file = target?.closest("dialog");
  if (file) {
    event.preventDefault();
    file.showModal();
    target === file ? file.scrollTo(0, 0) : target.scrollIntoView();
  }
}
addEventListener("click", event => {
  const link = event.target.closest("a[href^='#']");
  if (link)
    reveal(targetOf(link), event);
});
for (const type of ["load", "hashchange"])
  addEventListener(type, event => reveal(targetOf(location), event));
// Where the browser allows it, Back only closes the file, and the reader keeps their place.
window.navigation?.addEventListener("navigate", event => {
  if (event.navigationType === "traverse" && event.cancelable && one("dialog[open]")) {
    event.preventDefault();
    one("dialog[open]").close();
  }
});

// The contents stay open beside the text. Where they would cover it, they fold after each use.
const beside = matchMedia("(min-width: 70rem)");
const placeContents = () => one("#contents details").open = beside.matches;
beside.onchange = placeContents;
one("#contents").addEventListener("click", ({target}) => target.closest("a") && placeContents());
addEventListener("keydown", ({key}) => key === "Escape" && placeContents());
placeContents();

// The search lists the claims that have every word, and first the one with that very id.
one("#search").oninput = ({target}) => {
  const query = target.value.trim().toLowerCase(), words = query.split(/[\s#'’–-]+/);
  const found = all(".claim[id]").filter(card => {
    const parts = all(":scope > summary, .statement, .listing", card).map(part => part.textContent);
    const text = [card.id, card.dataset.item, ...parts].join(" ").toLowerCase();
    return query && words.every(word => text.includes(word));
  }).sort((a, b) => (b.id === query) - (a.id === query));
  one("#count").value = query && "Claims found: " + found.length;
  one("#found").innerHTML = found.map(({id, firstChild: summary}) =>
    '<li><a href="#' + id + '">' + summary.innerHTML + " <code>" + id + "</code></a>").join("");
};
one("#search").addEventListener("keydown", ({key}) => key === "Enter" && one("#found a")?.click());

// Folding the code and evidence away keeps the paragraph that was being read where it was.
one("#prose-only").onchange = ({target}) => {
  const top = element => element.getBoundingClientRect().top;
  const place = all("main > :is(p, h1, h2, h3), .erratum").findLast(part => top(part) < innerHeight / 3);
  const before = place && top(place);
  document.body.classList.toggle("prose-only", target.checked);
  scrollBy(0, place ? top(place) - before : 0);
};

addEventListener("click", async ({target: button}) => {
  if (!button.matches(".copy"))
    return;
  const command = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(command);
    button.textContent = "Selected";
  }
  setTimeout(() => button.textContent = "Copy", 2000);
});

// A frame's picture is an SVG file, gzipped and in base 64.
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), character => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return "data:image/svg+xml," + encodeURIComponent(await new Response(stream).text());
}

async function readFrame({dataset, innerHTML}) {
  return {value: dataset.value, alt: dataset.alt, legend: innerHTML,
          pictures: await Promise.all([dataset.wide, dataset.narrow].map(unpack))};
}

for (const slider of all(".slider")) {
  const figure = slider.closest("figure"), legend = figure.querySelector(".legend");
  const input = slider.querySelector("input"), reading = slider.querySelector("label b");
  const images = all("img", figure);
  const usual = {value: reading.textContent, alt: images[0].alt, legend: legend.innerHTML,
                 pictures: images.map(image => image.src)};
  const frames = all("template", slider).map(template => () => readFrame(template));
  frames.splice(input.defaultValue, 0, () => usual);

  input.oninput = async () => {
    const place = input.value, frame = await frames[place]();
    if (place !== input.value)
      return;
    images.forEach((image, i) => Object.assign(image, {src: frame.pictures[i], alt: frame.alt}));
    legend.innerHTML = frame.legend;
    input.ariaValueText = reading.textContent = frame.value;
  };
}
