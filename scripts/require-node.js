// Loaded before anything else, and written so that any Node can read it.
const NEEDED = 26;

if (Number.parseInt(process.versions.node, 10) < NEEDED) {
  console.error(`redoubt: needs Node.js ${NEEDED} or later, and this is ${process.version}`);
  process.exit(2);
}
