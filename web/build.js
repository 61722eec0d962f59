// Bundles the app into the folder that the argument names. The program embeds those files.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const outdir = process.argv[2] ?? "../build/web";

const { metafile } = await build({
  entryPoints: [
    { in: "src/main.tsx", out: "app" },
    { in: "src/index.html", out: "index" },
    { in: "src/icon.svg", out: "icon" },
  ],
  outdir,
  assetNames: "font",
  loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
  bundle: true,
  minify: true,
  format: "esm",
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
});

// The bundled libraries' licences ask that their notices go with each copy.
const packages = new Set(
  Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  ),
);
const notices = [...packages].sort().map((folder) => {
  const read = (/** @type {string} */ name) => readFileSync(join(folder, name), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder).filter((file) => /^(un)?licen[cs]e/i.test(file));
  return [`== ${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
});
writeFileSync(join(outdir, "licences.txt"), notices.join("\n\n"));
