# Builds every .v file below this directory, then audits the result. See docs/proofs.md.

FLAGS := $(shell cat _CoqProject)
SOURCES := $(sort $(patsubst ./%,%,$(shell find . -name '*.v' -not -path './Differential/*')))

.PHONY: all build audit audit-test differential clean
.DELETE_ON_ERROR:

all: audit audit-test differential

build: $(SOURCES:.v=.vo)

audit: build
	./audit.sh words $(SOURCES)
	./audit.sh recheck $(SOURCES)
	./audit.sh assumptions
	./audit.sh instances

audit-test: build
	./audit-test.sh

differential:
	./Differential/run.sh

clean:
	find . -type f \( -name '*.vo' -o -name '*.vo[ks]' -o -name '*.glob' -o -name '.*.aux' \
	    -o -name '.*.cache' -o -name .depend \) -delete

%.vo: %.v
	coqc -q $(FLAGS) $<

.depend: $(SOURCES)
	coqdep $(FLAGS) $(SOURCES) >$@

ifneq ($(MAKECMDGOALS),clean)
-include .depend
endif
