title: Bayesian Social Network Analysis
author: ""
copyright: ""
only_build_toc_files: true
exclude_patterns: [".*", _build, benchmarks, data, notebooks, tests, "*.md"]

# bookbuild/execution.py runs the chapters, several at a time, and keeps their outputs until the
# chapter's code, the package, the data or the pinned libraries change.
execute:
  execute_notebooks: "off"

# bookbuild/extension.py takes the address from the environment.
repository:
  url: ""

bibtex_bibfiles: [book/references.bib]

html:
  favicon: book/_static/favicon.svg
  extra_footer: Text under CC BY 4.0, code under the MIT licence. Each data set keeps its own terms.

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents: {targetname: book.tex}

sphinx:
  recursive_update: true
  local_extensions: {bookbuild.extension: .}
  extra_extensions: [sphinx_exercise, sphinx.ext.autodoc, sphinx.ext.napoleon]
  config:
    project: Bayesian Social Network Analysis
    language: en
    add_module_names: false
    autodoc_member_order: bysource
    autodoc_typehints: none
    bibtex_default_style: plain
    bibtex_reference_style: round_author_year
    default_role: literal
    exercise_style: solution_follow_exercise
    html_context: {default_mode: auto}
    html_css_files: [book.css]
    html_show_copyright: false
    html_static_path: [book/_static]
    html_theme_options:
      footer_content_items: [extra-footer.html]
      navbar_persistent: []  # or there are two search bars
      use_download_button: false  # each chapter links to its own notebooks
      use_fullscreen_button: false
    latex_domain_indices: false
    latex_use_xindy: false
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: oneside,openany
      figure_align: H
      fncychap: ""
      makeindex: ""
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents
      printindex: ""
      pxunit: 0.72bp  # so that figures print at their true size
      sphinxsetup: verbatimwithframe=false, VerbatimColor={gray}{0.96}
      fontpkg: |
        \setmainfont{texgyrepagella}[Extension=.otf, UprightFont=*-regular, BoldFont=*-bold,
          ItalicFont=*-italic, BoldItalicFont=*-bolditalic]
        \setsansfont{texgyreheros}[Extension=.otf, UprightFont=*-regular, BoldFont=*-bold,
          ItalicFont=*-italic, BoldItalicFont=*-bolditalic]
        \setmonofont{DejaVu Sans Mono}[Scale=0.82]
      preamble: |
        \usepackage[font=small, labelfont=bf]{caption}
        \setcounter{secnumdepth}{0}
        \newcommand{\bookappendices}{\appendix\part*{Appendices}\addcontentsline{toc}{part}{Appendices}}
        \newenvironment{sphinxclasscell_output}{\sphinxsetup{VerbatimColor={gray}{1}}\fvset{fontsize=\footnotesize}}{}
        \AtBeginEnvironment{longtable}{\small\renewcommand{\thetable}{}}
        \AtBeginDocument{\renewcommand{\sectionmark}[1]{}
          \renewcommand{\chaptermark}[1]{\markboth{#1}{#1}}}
        \renewenvironment{sphinxthebibliography}[1]
          {\list{}{\leftmargin=2em \itemindent=-2em}\renewcommand{\makelabel}[1]{}}{\endlist}
    mathjax_path: mathjax/tex-svg-full.js
    myst_heading_anchors: 3
    nb_code_prompt_hide: Hide the code
    nb_code_prompt_show: Show the code
    nb_merge_streams: true
    numfig_format: {figure: Figure %s}
