"""The page in the browser: served from this computer, or exported as a site that runs on Pyodide."""
