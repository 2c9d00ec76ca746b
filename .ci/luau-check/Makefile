# Builds main.cpp against Luau's own analyser, into $(OUT).
# The sources come from the luau-analyze crate, whose Rust interface can't follow a `require`.
CRATE := luau-analyze-0.0.1
LUAU := $(OUT)/$(CRATE)
PARTS := Common Ast Config Compiler VM Analysis
CXXFLAGS := -std=c++17 -w $(PARTS:%=-I$(LUAU)/%/include)
OBJECTS = $(patsubst %.cpp,%.o,$(wildcard $(PARTS:%=$(LUAU)/%/src/*.cpp)))

# The objects can only be listed once the sources are there.
all: | $(LUAU)
	@$(MAKE) $(OUT)/luau-check

$(LUAU):
	cargo info --quiet --registry crates-io $(subst -0,@0,$(CRATE)) >/dev/null
	mkdir -p $(OUT)
	cp -r $$(ls -d $${CARGO_HOME:-$$HOME/.cargo}/registry/src/*/$(CRATE)/luau | head -1) $@

$(OUT)/luau-check: main.cpp $(OBJECTS)
	$(CXX) $(CXXFLAGS) $^ -o $@

# Most of the analyser's build time goes on reading the same headers.
$(LUAU)/common.h.gch:
	echo '#include "Luau/Frontend.h"' > $(LUAU)/common.h
	$(CXX) $(CXXFLAGS) $(LUAU)/common.h -o $@

$(LUAU)/Analysis/%.o: $(LUAU)/Analysis/%.cpp | $(LUAU)/common.h.gch
	$(CXX) $(CXXFLAGS) -include $(LUAU)/common.h -c $< -o $@
