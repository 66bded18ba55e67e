# Sets up, builds and runs. Once the packages are there, plain CMake works too.

BUILD ?= build
JOBS ?= $(shell nproc)
LISTEN ?= 127.0.0.1:8620
DATA ?= .data/node
CLUSTER_DATA ?= .data/cluster
CLUSTER_PORT ?= 8621
# For example: CMAKE_FLAGS=-DLIFELEDGER_WEB=OFF
CMAKE_FLAGS ?=

MAKEFLAGS += --no-print-directory
WEB = $(if $(findstring LIFELEDGER_WEB=OFF,$(CMAKE_FLAGS)),,web)

.PHONY: build configure run cluster test package bench lint format clean

build: configure
	@cmake --build "$(BUILD)" -j $(JOBS) --target programs

configure:
	@cmake/setup.sh build $(WEB)
	@cmake -B "$(BUILD)" $(CMAKE_FLAGS)

run: build
	@cmake/run.sh "$(BUILD)/bin" "$(DATA)" "$(LISTEN)"

cluster: build
	@cmake/setup.sh cluster
	@cmake/cluster.sh "$(BUILD)/bin" "$(CLUSTER_DATA)" "$(CLUSTER_PORT)"

test: configure
	@cmake/setup.sh test
	@cmake --build "$(BUILD)" -j $(JOBS)
	@ctest --test-dir "$(BUILD)" -j $(JOBS) --output-on-failure --no-tests=error

package: build
	@cpack --config "$(BUILD)/CPackConfig.cmake" -B "$(BUILD)"

bench: configure
	@cmake/setup.sh bench
	@cmake --build "$(BUILD)" -j $(JOBS) --target ledger_bench lab_bench
	"$(BUILD)/tests/ledger_bench"
	"$(BUILD)/tests/lab_bench"

lint: build
	@cmake/setup.sh lint
	cmake/lint.sh "$(BUILD)"
	shellcheck .ci/run $$(git ls-files '*.sh')
	$(if $(WEB),cd client/web && npm run --silent lint)

format:
	@cmake/setup.sh lint
	git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format-19 -i

clean:
	rm -rf "$(BUILD)"
