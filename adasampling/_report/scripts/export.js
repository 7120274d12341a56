// Saving rows. A workbook marks each cell as text or number, so that SEPT2 stays a gene and =1+1 is not run.

function save(name, content) {
  const link = html("a", { href: URL.createObjectURL(new Blob(content)), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Plain text has no types. An apostrophe keeps a spreadsheet from running a cell as a formula. */
function asTsv(lines) {
  const cell = (value) => {
    if (typeof value !== "string") return value ?? "";
    const text = /^\s*[=+\-@]/.test(value) && !/^[-+]?[\d.]*$/.test(value) ? `'${value}` : value;
    return /["\t\r\n,;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return lines.map((line) => `${line.map(cell).join("\t")}\n`);
}

function asWorkbook(lines) {
  const schemas = "http://schemas.openxmlformats.org",
    kinds = `${schemas}/officeDocument/2006/relationships`;
  const main = `xmlns="${schemas}/spreadsheetml/2006/main"`,
    types = "application/vnd.openxmlformats-";
  const link = (kind, target) =>
    `<Relationships xmlns="${schemas}/package/2006/relationships">` +
    `<Relationship Id="r1" Type="${kinds}/${kind}" Target="${target}"/></Relationships>`;
  const part = (name, kind) =>
    `<Override PartName="/xl/${name}.xml" ContentType="${types}officedocument.spreadsheetml.${kind}+xml"/>`;
  const rows = lines.map((line) => `<row>${line.map(workbookCell).join("")}</row>`).join("");
  return zipped({
    "[Content_Types].xml":
      `<Types xmlns="${schemas}/package/2006/content-types">` +
      `<Default Extension="rels" ContentType="${types}package.relationships+xml"/>` +
      `${part("workbook", "sheet.main")}${part("worksheets/sheet1", "worksheet")}</Types>`,
    "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
    "xl/workbook.xml":
      `<workbook ${main} xmlns:r="${kinds}">` +
      `<sheets><sheet name="Report" sheetId="1" r:id="r1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
    "xl/worksheets/sheet1.xml": `<worksheet ${main}><sheetData>${rows}</sheetData></worksheet>`,
  });
}

function workbookCell(value) {
  if (value === null || value === "") return "<c/>";
  if (typeof value === "number") return `<c><v>${value}</v></c>`;
  // XML cannot hold control characters, so a workbook spells them _x0001_, and spells that spelling too.
  const spelt = (letter) => `_x${letter.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  const text = value
    .replace(/_(?=x[\dA-Fa-f]{4}_)|[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, spelt)
    .replace(/[&<>\r]/g, (letter) => `&#${letter.charCodeAt(0)};`);
  return `<c t="inlineStr"><is><t xml:space="preserve">${text}</t></is></c>`;
}

/** Return the pieces of a ZIP archive that stores these texts uncompressed. */
function zipped(files) {
  const shorts = (...values) => Uint16Array.from(values),
    longs = (...values) => Uint32Array.from(values);
  const size = (pieces) => pieces.reduce((sum, piece) => sum + piece.byteLength, 0);
  const encoder = new TextEncoder(),
    entries = [],
    directory = [],
    count = Object.keys(files).length;
  for (const [path, text] of Object.entries(files)) {
    const name = encoder.encode(path),
      bytes = encoder.encode(text),
      firstOf1980 = 33;
    const header = [
      shorts(20, 0, 0, 0, firstOf1980),
      longs(crc32(bytes), bytes.length, bytes.length),
      shorts(name.length, 0),
    ];
    directory.push(longs(0x02014b50), shorts(20), ...header, shorts(0, 0, 0), longs(0, size(entries)), name);
    entries.push(longs(0x04034b50), ...header, name, bytes);
  }
  const end = [
    longs(0x06054b50),
    shorts(0, 0, count, count),
    longs(size(directory), size(entries)),
    shorts(0),
  ];
  return [...entries, ...directory, ...end];
}

function crc32(bytes) {
  const table = range(256).map((byte) =>
    range(8).reduce((sum) => (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0), byte),
  );
  let sum = -1;
  for (let at = 0; at < bytes.length; at++) sum = (sum >>> 8) ^ table[(sum ^ bytes[at]) & 255];
  return ~sum;
}
