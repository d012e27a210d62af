"use strict";
// Users' text reaches the page through textContent only.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const panels = [...document.querySelectorAll(".suite")];
const leftOut = new Set();
const signed = (value) => (value < 0 ? "" : "+") + (value * (1 + 1e-9)).toFixed(2);
const average = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const suite = () => data.suites[byId("suite").value];

function element(tag, parent, text) {
  const made = parent.appendChild(document.createElement(tag));
  made.textContent = text ?? "";
  return made;
}

function showMean() {
  const units = new Map();
  for (const row of suite()) {
    if (row.lift !== null && !leftOut.has(row.name)) units.set(row.unit, [...(units.get(row.unit) ?? []), row.lift]);
  }
  const lifts = [...units.values()].map(average);
  const mean = average(lifts);
  let text = lifts.length ? `Mean lift ${signed(mean)}` : "No scenario is counted";
  if (lifts.length > 1) {
    const squares = lifts.reduce((sum, lift) => sum + (lift - mean) ** 2, data.prior);
    const reach = (data.t[lifts.length - 2] * Math.sqrt(squares)) / lifts.length;
    text += ` (${signed(mean - reach)} to ${signed(mean + reach)})`;
  }
  byId("mean").textContent = lifts.length ? `${text}, ${lifts.length} counted` : text;
  byId("reset").hidden = !leftOut.size;
  for (const mark of panels[byId("suite").value].querySelectorAll("[data-name]")) {
    mark.classList.toggle("out", leftOut.has(mark.dataset.name));
    const box = mark.querySelector("input");
    if (box) box.checked = !leftOut.has(mark.dataset.name);
  }
}

function showGrid() {
  const row = suite().find((each) => each.name === byId("scenario").value);
  const table = document.createElement("table");
  const head = element("tr", element("thead", table));
  const body = element("tbody", table);
  element("th", head, "Criterion");
  for (const run of row.runs) element("th", head, run.label);
  const addRow = (name, cellOf) => {
    const line = element("tr", body);
    element("th", line, name).scope = "row";
    for (const run of row.runs) {
      const [share, reasoning] = cellOf(run) ?? [null, "The judge left it out."];
      const button = element("button", element("td", line), share === null ? "–" : Math.round(100 * share));
      button.className = share === null ? "" : share === 1 ? "pass" : share === 0 ? "fail" : "partial";
      button.setAttribute("aria-label", `${name}, ${run.label}: ${share === null ? "no score" : button.textContent}`);
      button.onfocus = button.onclick = () => {
        byId("reasoning").textContent = `${name}, ${run.label}: ${reasoning || "no reasoning was recorded."}`;
      };
    }
  };
  row.criteria.forEach((name, at) => addRow(name, (run) => run.cells[at]));
  addRow("Total", (run) => [run.total, run.failure]);
  byId("grid").replaceChildren(table);
}

function showSuite() {
  panels.forEach((panel, at) => (panel.hidden = at !== Number(byId("suite").value)));
  const chosen = byId("scenario").value;
  byId("scenario").replaceChildren(...suite().map((row) => new Option(row.name, row.name, false, row.name === chosen)));
  showMean();
  showGrid();
}

if (panels.length) {
  byId("suite").onchange = showSuite;
  byId("scenario").onchange = showGrid;
  byId("reset").onclick = () => {
    leftOut.clear();
    byId("suite").focus();
    showMean();
  };
  for (const panel of panels) {
    panel.addEventListener("change", (event) => {
      leftOut[event.target.checked ? "delete" : "add"](event.target.closest("tr").dataset.name);
      showMean();
    });
  }
  showSuite();
}
byId("action")?.addEventListener("change", ({ target }) => {
  for (const entry of document.querySelectorAll("[data-action]")) {
    entry.hidden = Boolean(target.value) && entry.dataset.action !== target.value;
  }
});
