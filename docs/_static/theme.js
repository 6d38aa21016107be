// Figures and live pages go by the system's colour scheme. This makes them go by the manual's theme button.
{
  const bySystem = "screen and (prefers-color-scheme: dark)";
  const darkRules = [...document.querySelectorAll("style")]
    .flatMap((style) => [...style.sheet.cssRules])
    .filter((rule) => rule.media?.mediaText === bySystem);
  const follow = () => {
    const theme = document.body.dataset.theme ?? localStorage.getItem("theme"); // A live page has no button.
    for (const rule of darkRules) rule.media.mediaText = { dark: "screen", light: "not all" }[theme] ?? bySystem;
  };
  new MutationObserver(follow).observe(document.body, { attributeFilter: ["data-theme"] });
  follow();
}
