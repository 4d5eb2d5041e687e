// What makes a page hard to read, as the browser has laid it out. Each function returns a list of faults.

const LEAST_PIXELS = 9;

for (const details of document.querySelectorAll("details")) details.open = true;

// Text in a plot that is too small, leaves the plot, or lies on other text.
window.faultsOfLayout = () => {
  const faults = [];
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    const scale = frame.width / svg.viewBox.baseVal.width;
    const seen = [];
    for (const text of svg.querySelectorAll("text")) {
      const box = text.getBoundingClientRect();
      const pixels = scale * parseFloat(getComputedStyle(text).fontSize);
      const say = (fault) => faults.push(`${svg.ariaLabel}: "${text.textContent}" ${fault}`);
      if (pixels < LEAST_PIXELS) say(`is ${pixels} px high`);
      const beyond = Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom);
      if (beyond > 1) say("is clipped");
      for (const [other, words] of seen) {
        const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
        const down = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
        // A box is taller than its letters.
        if (Math.min(across, down) > 0.35 * pixels) say(`lies on "${words}"`);
      }
      seen.push([box, text.textContent]);
    }
  }
  return faults;
};

function luminance(colour) {
  const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => part / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

// WCAG asks 4.5 to 1 of text, and 3 to 1 of the marks in a plot. A heat map's figures lie on its own shades.
window.faultsOfContrast = () => {
  const paper = luminance(getComputedStyle(document.body).backgroundColor);
  const faults = new Set();
  for (const [selector, property, least] of [
    ["h1, h2, p, a, li, summary, th, .best, .after", "color", 4.5],
    ["section:not(#local, #shapes) svg text", "fill", 4.5],
    ["svg [clip-path] > use", "stroke", 3],
  ]) {
    const colours = new Set(Array.from(document.querySelectorAll(selector), (one) => getComputedStyle(one)[property]));
    if (colours.size < 2) faults.add(`${selector} finds too little`);
    for (const colour of colours) {
      const ink = luminance(colour);
      const ratio = (Math.max(ink, paper) + 0.05) / (Math.min(ink, paper) + 0.05);
      if (ratio < least) faults.add(`${selector}: ${colour} has a contrast of ${ratio}`);
    }
  }
  return [...faults];
};
