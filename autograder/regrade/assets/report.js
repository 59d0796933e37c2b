const finder = document.getElementById("finder");
const box = finder.querySelector("input");
const bare = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const students = [...document.querySelectorAll(".student")].map((row) => [row, bare(row.firstElementChild.textContent)]);

function filter() {
  const words = bare(box.value).split(/\s+/);
  for (const [row, text] of students) row.hidden = !words.every((word) => text.includes(word));
  finder.querySelector("output").value = `${students.filter(([row]) => !row.hidden).length} of ${students.length} submissions`;
}

function reveal(hash) {
  const row = document.getElementById(hash.slice(1));
  if (!row?.matches(".student")) return;
  box.value = "";
  filter();
  row.open = true;
  row.scrollIntoView();
}

finder.hidden = false;
box.addEventListener("input", filter);
addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));
filter();
reveal(location.hash);
