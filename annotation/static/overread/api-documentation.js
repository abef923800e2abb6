const { document: url, csrf } = document.getElementById("api").dataset;

SwaggerUIBundle({
  url,
  dom_id: "#api",
  // The default sends the document's address to an online validator.
  validatorUrl: null,
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": csrf } }),
});
