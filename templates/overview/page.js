// Shows the review that the address names, or else the overview.

async function showNamedReview() {
  const packed = document.getElementById(location.hash.replace("#review-", "packed-"));
  const page = packed && URL.createObjectURL(new Blob([await unpack(packed)], { type: "text/html" }));
  const previous = document.querySelector("iframe");
  if (previous) URL.revokeObjectURL(previous.src);
  previous?.remove();
  byId("overview").hidden = Boolean(page);
  byId("review").hidden = !page;
  if (page) byId("review").appendChild(Object.assign(make("iframe", ""), { src: page, title: "Review" })).focus();
}

startTheme();
addEventListener("hashchange", showNamedReview);
showNamedReview();
