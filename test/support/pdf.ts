/** A PDF with a page for each text. Japanese is set in a font that needs a character map. */
export function pdfOf(texts, trailer = '') {
  const shown = (text) =>
    /\P{ASCII}/u.test(text)
      ? `/J 9 Tf <${Buffer.from(text, 'utf16le').swap16().toString('hex')}>`
      : `/F 9 Tf (${text})`;
  const fonts =
    '/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>' +
    '/J<</Type/Font/Subtype/Type0/BaseFont/M/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Type/Font' +
    '/Subtype/CIDFontType0/BaseFont/M/FontDescriptor<</FontName/M/Flags 4>>' +
    '/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>>>]>>';
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${texts.length}/Kids[${texts.map((_, at) => `${3 + 2 * at} 0 R`).join(' ')}]>>`,
    ...texts.flatMap((text, at) => {
      const content = text && `BT 9 9 Td ${shown(text)} Tj ET`;
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 99]/Contents ${4 + 2 * at} 0 R/Resources<</Font<<${fonts}>>>>>>`,
        `<</Length ${content.length}>>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let [file, table] = ['%PDF-1.4\n', `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end);
}
