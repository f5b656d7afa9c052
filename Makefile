# A thin front for CMake. Extra settings go in CMAKE_FLAGS, as in
#   make test CMAKE_FLAGS=-DPSKEL_CUDA=OFF
BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
ARGS ?=

.PHONY: all run test bench install configure clean

all: configure
	cmake --build $(BUILD) --parallel $(JOBS)

run: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target pskel-heat
	$(BUILD)/bin/pskel-heat $(ARGS)

test: all
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error $(ARGS)

bench: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target pskel-bench
	$(BUILD)/bin/pskel-bench $(ARGS)

install: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target pskel
	cmake --install $(BUILD) $(if $(PREFIX),--prefix "$(PREFIX)")

configure:
	@sh cmake/packages.sh
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)

clean:
	rm -rf $(BUILD)

# The inner make then runs its own jobs, and keeps quiet about its folders.
unexport MAKEFLAGS MAKELEVEL
