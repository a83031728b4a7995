PYTHON ?= python3
EXTRAS ?= test,ml,cluster
VENV := .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)
export PIP_CONSTRAINT := $(PIP_CONSTRAINT) constraints.txt

CPP_FILES = $(shell find cpp bindings tests/cpp -name '*.[ch]pp')
BUILD_INPUTS = $(CPP_FILES) $(shell find cpp bindings tests/cpp -name '*.txt' -o -name '*.json')
BUILD_REQUIREMENTS = import tomllib; \
	print(*tomllib.load(open("pyproject.toml", "rb"))["build-system"]["requires"], sep="\n")

.PHONY: demo install test build lint format clean

demo: build
	$(VENV)/bin/spinodal demo

install: build $(VENV)/extras

test: install
	$(VENV)/bin/ctest --test-dir build --output-on-failure
	$(VENV)/bin/pytest

build: build/installed

lint: $(VENV)/linters install
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	$(VENV)/bin/clang-format --dry-run --Werror $(CPP_FILES)
	printf '%s\n' $(filter %.cpp,$(CPP_FILES)) | xargs -n 1 -P "$$(getconf _NPROCESSORS_ONLN)" \
		clang-tidy -p build --quiet

format: $(VENV)/linters
	$(VENV)/bin/ruff check --fix-only
	$(VENV)/bin/ruff format
	$(VENV)/bin/clang-format -i $(CPP_FILES)

clean:
	rm -rf build $(VENV)

$(VENV)/tools: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -c '$(BUILD_REQUIREMENTS)' > $@.txt
	$(VENV)/bin/pip install --quiet cmake ninja -r $@.txt
	touch $@

# An editable install that keeps its build folder, so that ctest and clang-tidy share its objects.
EDITABLE = $(VENV)/bin/pip install --quiet --no-build-isolation \
	--config-settings=build-dir=build --config-settings=cmake.define.SPINODAL_TESTS=ON --editable

build/installed: $(VENV)/tools CMakeLists.txt $(BUILD_INPUTS)
	@echo "Compiling spinodal and installing what it needs; the first time takes about two minutes."
	$(EDITABLE) .
	touch $@

# Apart from the build, so that the demo does not wait for PyTorch.
$(VENV)/extras: $(VENV)/tools | build
	@echo "Installing the extras $(EXTRAS)."
	$(EDITABLE) '.[$(EXTRAS)]'
	touch $@

$(VENV)/linters: $(VENV)/tools | build
	$(EDITABLE) '.[lint]'
	touch $@
