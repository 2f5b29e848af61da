# A plan from metasched, for GNU make. Run it with `make -j -f FILE`.
#
# Each command is the last argument of LAUNCH, with METASCHED_TASK and METASCHED_VM set. To run it on its VM:
#     make -j -f FILE LAUNCH='ssh "$$METASCHED_VM" --'
LAUNCH = sh -c --

export METASCHED_MARKS := $(shell mktemp -d)
$(if $(METASCHED_MARKS),,$(error cannot make a temporary folder))

export define METASCHED_NEWLINE


endef

export define METASCHED_RUN
marks=$$METASCHED_MARKS
unset MAKEFLAGS MFLAGS MAKELEVEL
export METASCHED_TASK="$$2" METASCHED_VM="$$3"
if [ -e "$$marks/$$1.skipped" ]; then
    printf 'task %s is skipped, as a parent did not succeed\n' "$$2" >&2
elif $(LAUNCH) "$$4" </dev/null; then
    : >"$$marks/$$1"
else
    printf 'task %s failed with status %s\n' "$$2" "$$?" >&2
    : >"$$marks/failed"
fi
endef

run = sh -c "$$METASCHED_RUN" metasched
need = cd "$$METASCHED_MARKS" && for parent in $2; do [ -e $$parent ] || : >$1.skipped; done

.PHONY: all
all:
	@[ ! -e "$$METASCHED_MARKS/failed" ]; status=$$?; rm -r "$$METASCHED_MARKS"; exit $$status
