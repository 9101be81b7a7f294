"""Sphinx's settings. tools/build_site.py runs it; docs/web.md says where everything is."""

project = "tsvr_ref"
extensions = ["myst_nb", "site_builder.pages"]

nb_execution_mode = "off"  # the notebooks are stored with their outputs
nb_merge_streams = True
myst_enable_extensions = ["dollarmath", "strikethrough"]
myst_heading_anchors = 6
myst_all_links_external = True  # site_builder/links.py resolves them
myst_dmath_allow_labels = False
smartquotes = False  # a prime is a transpose, and two hyphens start an option
highlight_language = "none"
suppress_warnings = ["toc.not_included", "myst.header"]

html_theme = "theme"
html_theme_path = ["."]
html_math_renderer = "katex"
html_permalinks_icon = "#"
html_copy_source = False
html_use_index = False
