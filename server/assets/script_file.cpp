#include "server/assets/script_file.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "protocol/message/text.hpp"
#include "server/assets/asset_files.hpp"
#include "server/assets/paths.hpp"
#include "server/script/scanner.hpp"

namespace tumble::server {
namespace {

/// A scene may lie in a home folder, so the search for a computed name looks at no more files and folders than this.
constexpr std::size_t max_searched_entries = 10'000;

/// What the text of a script says about one use of `require`.
struct RequiredName {
    std::string start;   ///< The name, or as much of its start as is a literal.
    bool whole = false;  ///< Nothing is added to it.
};

RequiredName take_required_name(lua::Scanner& scanner) {
    scanner.skip_blanks();
    // The comma is that of pcall(require, "name").
    const bool in_brackets = scanner.take("(") || scanner.take(",");
    scanner.skip_blanks();
    const std::optional<std::string_view> literal = scanner.take_string();
    if (!literal || literal->find('\\') != std::string_view::npos) return {};
    scanner.skip_blanks();
    return {std::string(*literal), !in_brackets || scanner.rest().starts_with(')')};
}

std::vector<RequiredName> required_names(std::string_view source) {
    std::vector<RequiredName> names;
    lua::Scanner scanner(source);
    while (const std::optional<std::string_view> word = scanner.next_word()) {
        if (*word == "require") names.push_back(take_required_name(scanner));
    }
    return names;
}

/// The folder that `script.name` and the paths of its modules start from. Needs a script that has a file.
std::filesystem::path script_folder(const Script& script) {
    const std::filesystem::path name = std::filesystem::path(script.name).lexically_normal();
    std::filesystem::path folder = script.file;
    for (auto parts = std::distance(name.begin(), name.end()); parts > 0; --parts) {
        folder = folder.parent_path();
        while (folder.filename() == ".") folder = folder.parent_path();
    }
    return folder.empty() ? "." : folder;
}

/// Reads the modules that a script may require, and those that they may.
class ModuleReader {
public:
    /// Without `searches`, a name that is computed is an error.
    ModuleReader(Script& script, bool searches)
        : script_(script), searches_(searches), folder_(script_folder(script)) {}

    Result<void> read_all() {
        unscanned_.push_back(script_.source);
        // Files that are named come first, so that a search cannot use up the limits before them.
        while (!unscanned_.empty() || !unsearched_.empty()) {
            if (unscanned_.empty()) {
                search(unsearched_.front());
                unsearched_.pop_front();
                continue;
            }
            for (const RequiredName& name : required_names(unscanned_.front())) {
                if (Result<void> followed = follow(name); !followed) return followed;
            }
            unscanned_.pop_front();
        }
        return {};
    }

private:
    /// A name that is not valid, or has no file, is an error only if the script comes to require it.
    Result<void> follow(const RequiredName& name) {
        if (!name.whole && !searches_)
            return fail(script_.name + ": must name each file that it requires in full, since clients are sent them");
        std::string path = name.start;
        std::ranges::replace(path, '.', '/');
        if (path.starts_with('/') || path.find("//") != std::string::npos || !is_printable(path)) return {};
        if (!name.whole) {
            queue_search(path.substr(0, path.rfind('/') + 1));
            return {};
        }
        for (const std::string& file : {path + ".lua", path + "/init.lua"}) {
            if (!is_asset(folder_ / file)) continue;
            const Result<void> added = add(file);
            return added ? added : fail(file + ": " + added.error().message);
        }
        return {};
    }

    /// `path` is empty, or ends with a slash.
    void queue_search(const std::string& path) {
        if (searched_.insert(path).second) unsearched_.push_back(path);
    }

    void search(const std::string& path) {
        if (!stays_in_folder(path, folder_)) return;
        for (const auto& [name, is_folder] : list_assets(folder_ / path, max_searched_entries - entries_seen_)) {
            ++entries_seen_;
            // A dot in a module's name stands for a slash, so no name leads to a file or a folder with one of its own.
            const std::size_t dot = name.find('.');
            if (dot == 0 || !is_printable(name)) continue;
            if (dot == std::string::npos) {
                if (is_folder) queue_search(path + name + '/');
            } else if (name.substr(dot) == ".lua" && is_asset(folder_ / path / name)) {
                // It may have nothing to do with this script, so one that cannot be read is left out.
                (void)add(path + name);
            }
        }
    }

    Result<void> add(const std::string& path) {
        if (script_.modules.contains(path) || std::filesystem::path(script_.name).lexically_normal() == path) return {};
        if (!stays_in_folder(path, folder_)) return fail("is a link that leads out of the scene's folder");
        if (script_.modules.size() == max_modules)
            return fail("is over the limit of " + std::to_string(max_modules) + " modules");
        Result<std::string> source = read_text_asset(folder_ / path, max_script_bytes);
        if (!source) return tl::unexpected(source.error());
        if (bytes_ + source->size() > max_module_bytes)
            return fail("takes the modules over their limit of " + std::to_string(max_module_bytes) + " bytes");
        bytes_ += source->size();
        unscanned_.push_back(script_.modules[path] = std::move(*source));
        return {};
    }

    Script& script_;
    bool searches_;
    std::filesystem::path folder_;
    std::deque<std::string_view> unscanned_;  ///< Sources in `script_`.
    std::deque<std::string> unsearched_;
    std::set<std::string> searched_;
    std::size_t entries_seen_ = 0;
    std::size_t bytes_ = 0;
};

Result<Script> read_sources(Script script, bool searches) {
    if (script.file.empty()) return script;
    Result<std::string> source = read_text_asset(script.file, max_script_bytes);
    if (!source) return fail(script.name + ": " + source.error().message);
    script.source = std::move(*source);
    script.modules.clear();
    if (const Result<void> read = ModuleReader(script, searches).read_all(); !read) return tl::unexpected(read.error());
    return script;
}

}  // namespace

Result<Script> read_script(Script script) { return read_sources(std::move(script), true); }
Result<Script> read_control_script(Script script) { return read_sources(std::move(script), false); }

}  // namespace tumble::server
