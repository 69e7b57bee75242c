ASTRAGAL ?= astragal

.PHONY: paper
paper:
	$(ASTRAGAL) check claims.toml
	$(ASTRAGAL) build spec.toml --out generated
	pdflatex -interaction=batchmode -halt-on-error paper.tex
	pdflatex -interaction=batchmode -halt-on-error paper.tex
