# Targets for the device. The Makefile includes this file, and sets PY and BIN.

KIT := hardware/kit
READY := .venv/installed-dev
PRINTED_PARTS := tray lower_column upper_column arm lamp console
CAMERA ?= module3
PANEL ?= pico
ARM64_TESTS ?= tests/vision
OPENSCAD := openscad --hardwarnings -D 'camera="$(CAMERA)"' -D 'panel="$(PANEL)"'
RENDER := xvfb-run -a $(OPENSCAD) --colorscheme Tomorrow

.PHONY: models diagrams firmware-check wheels-arm64 test-arm64

models: ## Export the printable parts to build/models (needs openscad; CAMERA=, PANEL=)
	mkdir -p build/models
	for part in $(PRINTED_PARTS); do \
		$(OPENSCAD) -D "part=\"$$part\"" -o build/models/$$part.stl $(KIT)/stand.scad || exit 1; \
	done

diagrams: $(READY) ## Redraw the build guide's pictures (needs openscad and xvfb)
	$(PY) $(KIT)/wiring.py
	$(PY) $(KIT)/display_picture.py
	$(RENDER) --imgsize 1000,640 --render --camera -15,0,35,48,0,0,900 -D 'part="parts"' -o $(KIT)/pictures/parts.png $(KIT)/stand.scad
	$(RENDER) --imgsize 760,860 --camera 0,-25,125,66,0,28,1080 -D 'part="assembly"' -o $(KIT)/pictures/assembly.png $(KIT)/stand.scad
	$(RENDER) --imgsize 760,860 --camera 0,40,130,68,0,55,1250 -D 'part="no_printer"' -o $(KIT)/pictures/no-printer.png $(KIT)/stand.scad

build/rp2-stubs/machine.pyi: | $(READY)
	$(PY) -m pip install --quiet --upgrade --target build/rp2-stubs 'micropython-rp2-rpi-pico-stubs==1.29.*'

firmware-check: $(READY) build/rp2-stubs/machine.pyi ## Compile the firmware, and check it against the Pico's stubs
	for file in firmware/*.py; do $(BIN)/mpy-cross -march=armv6m -o build/check.mpy $$file || exit 1; done
	$(BIN)/mypy --config-file $(KIT)/firmware-mypy.ini

wheels-arm64: $(READY) ## Check that every dependency has a wheel for 64-bit Pi OS
	mkdir -p build
	for python in 3.11 3.13; do \
		$(BIN)/uv pip compile --quiet --upgrade --python-platform aarch64-manylinux_2_36 --python-version $$python \
			--only-binary :all: --output-file build/arm64-$$python.txt pyproject.toml || exit 1; \
		echo "Python $$python: $$(grep -c == build/arm64-$$python.txt) packages resolve to wheels"; \
	done

test-arm64: $(READY) ## Run the vision tests on emulated arm64 (needs Debian and qemu-user-static)
	UV=$(BIN)/uv $(KIT)/test-arm64.sh $(ARM64_TESTS)
