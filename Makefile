# A thin front for CMake. Extra settings go in CMAKE_FLAGS, as in
#   make test CMAKE_FLAGS=-DPSKEL_CUDA=OFF
BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
ARGS ?=

# The inner make then runs its own jobs, and keeps quiet about its folders.
COMPILE = env -u MAKEFLAGS -u MAKELEVEL cmake --build

.PHONY: all run test lessons bench gallery install package configure clean

all: configure
	$(COMPILE) $(BUILD) --parallel $(JOBS)

run: configure
	$(COMPILE) $(BUILD) --parallel $(JOBS) --target pskel-heat
	$(BUILD)/bin/pskel-heat $(ARGS)

test: all
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error $(ARGS)

lessons: configure
	$(COMPILE) $(BUILD) --parallel $(JOBS) --target pskel-lessons

gallery: configure
	$(COMPILE) $(BUILD) --parallel $(JOBS) --target pskel-demos
	sh docs/gallery/make.sh $(BUILD)/bin

bench: configure
	$(COMPILE) $(BUILD) --parallel $(JOBS) --target pskel-bench
	$(BUILD)/bin/pskel-bench $(ARGS)

install: configure
	$(COMPILE) $(BUILD) --parallel $(JOBS) --target pskel-libraries
	cmake --install $(BUILD) $(if $(PREFIX),--prefix "$(PREFIX)")

# In a folder of its own, since CPack would build every app and test first.
package:
	@sh cmake/packages.sh
	cmake -S . -B $(BUILD)/package -DPSKEL_APPS=OFF -DPSKEL_TESTS=OFF $(CMAKE_FLAGS)
	$(COMPILE) $(BUILD)/package --parallel $(JOBS) --target package

configure:
	@sh cmake/packages.sh
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)

clean:
	rm -rf $(BUILD)
