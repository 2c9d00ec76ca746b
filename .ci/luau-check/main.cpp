// Type-checks scripts in strict mode, following `require` as the engine does.
// Usage, from the folder that holds content/ and scripts/: luau-check DEFINITIONS SCRIPT...

#include "Luau/BuiltinDefinitions.h"
#include "Luau/ConfigResolver.h"
#include "Luau/ExperimentalFlags.h"
#include "Luau/Frontend.h"

#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
#include <sstream>

namespace fs = std::filesystem;

static std::optional<std::string> read(const fs::path& path) {
    if (!fs::is_regular_file(path)) return std::nullopt;
    return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

// `@scripts/x` is in the library, `@pack/x` is in that pack, and `./x` is beside the script.
static fs::path locate(const fs::path& from, const std::string& name) {
    if (name.rfind("@scripts/", 0) == 0) return name.substr(1);
    if (name.rfind("@", 0) != 0) return from.parent_path() / name;
    const fs::path inside = name.substr(1);
    return fs::path(fs::exists("content" / *inside.begin()) ? "content" : "content/examples") / inside;
}

struct Scripts : Luau::FileResolver {
    std::optional<Luau::SourceCode> readSource(const Luau::ModuleName& name) override {
        const auto text = read(name);
        if (!text) return std::nullopt;
        return Luau::SourceCode{*text, Luau::SourceCode::Module};
    }

    std::optional<Luau::ModuleInfo> resolveModule(
        const Luau::ModuleInfo* from, Luau::AstExpr* argument, const Luau::TypeCheckLimits&) override {
        const auto* name = argument->as<Luau::AstExprConstantString>();
        if (!name || !from) return std::nullopt;
        const std::string text(name->value.data, name->value.size);
        if (text.find_first_of("@.") != 0) return Luau::ModuleInfo{text};
        const std::string stem = locate(from->name, text).lexically_normal();
        for (const char* ending : {".luau", ".lua"}) {
            if (fs::is_regular_file(stem + ending)) return Luau::ModuleInfo{stem + ending};
        }
        return Luau::ModuleInfo{stem};
    }
};

int main(int count, char** arguments) {
    // Luau's own tools switch on every feature that is not experimental.
    for (auto* flag = Luau::FValue<bool>::list; flag; flag = flag->next) {
        if (strncmp(flag->name, "Luau", 4) == 0 && !Luau::isAnalysisFlagExperimental(flag->name)) flag->value = true;
    }
    Scripts scripts;
    Luau::NullConfigResolver configs;
    configs.defaultConfig.mode = Luau::Mode::Strict;
    Luau::Frontend frontend(&scripts, &configs);
    Luau::registerBuiltinGlobals(frontend, frontend.globals);

    std::set<std::string> seen;
    const auto report = [&](const std::string& file, const Luau::Location& at, const std::string& message) {
        std::ostringstream line;
        line << file << ':' << at.begin.line + 1 << ':' << at.begin.column + 1 << ": " << message << '\n';
        if (seen.insert(line.str()).second) std::cerr << line.str();
    };

    const std::string definitions = count > 1 ? arguments[1] : "";
    const auto text = read(definitions);
    auto& globals = frontend.globals;
    const auto loaded = frontend.loadDefinitionFile(globals, globals.globalScope, text.value_or(""), "gloaming", false);
    if (!text) report(definitions, {}, "there is no such definitions file");
    for (const auto& error : loaded.parseResult.errors) report(definitions, error.getLocation(), error.getMessage());
    if (loaded.module) {
        for (const auto& error : loaded.module->errors) report(definitions, error.location, Luau::toString(error));
    }
    if (!seen.empty()) return 1;
    Luau::freeze(globals.globalTypes);

    for (int index = 2; index < count; ++index) {
        const std::string script = fs::path(arguments[index]).lexically_normal();
        if (read(script).value_or("").rfind("--!strict", 0) != 0) report(script, {}, "it must start with --!strict");
        for (const auto& error : frontend.check(script).errors) {
            report(error.moduleName, error.location, Luau::toString(error));
        }
    }
    return seen.empty() ? 0 : 1;
}
