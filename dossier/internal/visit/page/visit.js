// What a visit reports of a page. The browser's own error page has nothing to report.
location.protocol === 'chrome-error:' ? {} : {
  title: document.title,
  text: document.body?.innerText ?? '',
  links: [...document.links].map(link => link.href),
};
