// Shows the certificate and the table of points. Python has already written every cell.
import { $, html, say } from "./dom.js";

export function showCertificate({ certificate, error, waiting }) {
  $("#verdict").dataset.state = waiting ? "waiting" : certificate?.ok ? "holds" : "fails";
  say($("#verdict"), error ?? certificate.verdict);
  $("#certificate").hidden = !certificate;
  if (!certificate) return;
  const rows = certificate.rows.map(({ label, meaning, cells }) =>
    html(
      "tr",
      {},
      html("td", {}, label),
      html("th", { scope: "row" }, meaning),
      ...cells.map((cell) => html("td", { class: cell.state }, cell.text)),
    ),
  );
  table($("#certificate"), certificate.header, rows);
}

export function showPoints({ points }) {
  const rows = (points?.rows ?? []).map((cells) =>
    html("tr", {}, ...cells.map((cell) => html("td", {}, cell))),
  );
  table($("#points"), points?.header ?? [], rows);
}

function table(element, header, rows) {
  const names = html("tr", {}, ...header.map((name) => html("th", { scope: "col" }, name)));
  element.replaceChildren(html("thead", {}, names), html("tbody", {}, ...rows));
}
