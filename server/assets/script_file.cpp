#include "server/assets/script_file.hpp"

#include <algorithm>
#include <cctype>
#include <deque>
#include <set>

#include "protocol/message/text.hpp"
#include "sdk/io/read_file.hpp"

namespace tumble::server {
namespace {

/// A scene may lie in a home folder, so the search for a computed name looks at no more files and folders than this.
constexpr std::size_t max_searched_entries = 10'000;

/// What the text of a script says about one use of `require`.
struct RequiredName {
    std::string start;   ///< The name, or as much of its start as is a literal.
    bool whole = false;  ///< Nothing is added to it.
};

/// Finds the uses of `require` outside comments and strings.
class RequireScanner {
public:
    explicit RequireScanner(std::string_view source) : rest_(source) {}

    std::vector<RequiredName> scan() && {
        std::vector<RequiredName> names;
        while (skip_blanks(), !rest_.empty()) {
            if (take_string()) continue;
            const auto length = static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_letter) - rest_.begin());
            const bool is_require = rest_.substr(0, length) == "require";
            rest_.remove_prefix(std::max<std::size_t>(length, 1));
            if (is_require) names.push_back(take_argument());
        }
        return names;
    }

private:
    static bool is_letter(char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
    }

    bool take(std::string_view text) {
        if (!rest_.starts_with(text)) return false;
        rest_.remove_prefix(text.size());
        return true;
    }

    /// Returns what comes before `end`, and moves past both.
    std::string_view take_until(std::string_view end) {
        const std::string_view text = rest_.substr(0, rest_.find(end));
        rest_.remove_prefix(std::min(text.size() + end.size(), rest_.size()));
        return text;
    }

    void skip_blanks() {
        while (true) {
            rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n\f\v"), rest_.size()));
            if (!take("--")) return;
            if (!take_long_string()) rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
        }
    }

    std::optional<std::string_view> take_long_string() {
        const std::size_t second = rest_.starts_with('[') ? rest_.find_first_not_of('=', 1) : std::string_view::npos;
        if (second == std::string_view::npos || rest_[second] != '[') return {};
        rest_.remove_prefix(second + 1);
        return take_until(']' + std::string(second - 1, '=') + ']');
    }

    /// Escapes are left as they are written.
    std::optional<std::string_view> take_string() {
        if (!rest_.starts_with('"') && !rest_.starts_with('\'')) return take_long_string();
        std::size_t end = 1;
        while (end < rest_.size() && rest_[end] != rest_[0]) end += rest_[end] == '\\' ? 2 : 1;
        const std::string_view text = rest_.substr(1, end - 1);
        rest_.remove_prefix(std::min(end + 1, rest_.size()));
        return text;
    }

    RequiredName take_argument() {
        skip_blanks();
        // The comma is that of pcall(require, "name").
        const bool in_brackets = take("(") || take(",");
        skip_blanks();
        const std::optional<std::string_view> literal = take_string();
        if (!literal || literal->find('\\') != std::string_view::npos) return {};
        skip_blanks();
        return {std::string(*literal), !in_brackets || rest_.starts_with(')')};
    }

    std::string_view rest_;
};

/// Reads the modules that a script may require, and those that they may.
class ModuleReader {
public:
    explicit ModuleReader(Script& script) : script_(script) {
        std::error_code ignored;
        folder_ = std::filesystem::canonical(script_folder(script), ignored);
    }

    Result<void> read_all() {
        unscanned_.push_back(script_.source);
        // Files that are named come first, so that a search cannot use up the limits before them.
        while (!unscanned_.empty() || !unsearched_.empty()) {
            if (unscanned_.empty()) {
                search(unsearched_.front());
                unsearched_.pop_front();
                continue;
            }
            for (const RequiredName& name : RequireScanner(unscanned_.front()).scan()) {
                if (Result<void> followed = follow(name); !followed) return followed;
            }
            unscanned_.pop_front();
        }
        return {};
    }

private:
    /// A name that is not valid, or has no file, is an error only if the script comes to require it.
    Result<void> follow(const RequiredName& name) {
        std::string path = name.start;
        std::ranges::replace(path, '.', '/');
        if (path.starts_with('/') || path.find("//") != std::string::npos || !is_printable(path)) return {};
        if (!name.whole) {
            queue_search(path.substr(0, path.rfind('/') + 1));
            return {};
        }
        for (const std::string& file : {path + ".lua", path + "/init.lua"}) {
            std::error_code ignored;
            if (!std::filesystem::is_regular_file(folder_ / file, ignored)) continue;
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
        std::set<std::filesystem::directory_entry> entries;
        std::error_code error;
        if (!lies_within(path)) return;
        for (std::filesystem::directory_iterator entry(folder_ / path, error), end;
             !error && entry != end && entries_seen_ < max_searched_entries; entry.increment(error), ++entries_seen_) {
            entries.insert(*entry);
        }
        for (const std::filesystem::directory_entry& entry : entries) {
            const std::string name = entry.path().filename().string();
            // A dot in a module's name stands for a slash, so no name leads to a file or a folder with one of its own.
            const std::size_t dot = name.find('.');
            if (dot == 0 || !is_printable(name)) continue;
            if (dot == std::string::npos) {
                if (entry.is_directory(error) && !entry.is_symlink(error)) queue_search(path + name + '/');
            } else if (name.substr(dot) == ".lua" && entry.is_regular_file(error)) {
                // It may have nothing to do with this script, so one that cannot be read is left out.
                (void)add(path + name);
            }
        }
    }

    /// Follows links.
    [[nodiscard]] bool lies_within(const std::string& path) const {
        std::error_code error;
        const std::filesystem::path real = std::filesystem::canonical(folder_ / path, error);
        return !error && std::mismatch(folder_.begin(), folder_.end(), real.begin(), real.end()).first == folder_.end();
    }

    Result<void> add(const std::string& path) {
        if (script_.modules.contains(path) || std::filesystem::path(script_.name).lexically_normal() == path) return {};
        if (!lies_within(path)) return fail("is a link that leads out of the scene's folder");
        if (script_.modules.size() == max_modules)
            return fail("is over the limit of " + std::to_string(max_modules) + " modules");
        Result<std::string> source = read_text_file(folder_ / path, max_script_bytes);
        if (!source) return tl::unexpected(source.error());
        if (bytes_ + source->size() > max_module_bytes)
            return fail("takes the modules over their limit of " + std::to_string(max_module_bytes) + " bytes");
        bytes_ += source->size();
        unscanned_.push_back(script_.modules[path] = std::move(*source));
        return {};
    }

    Script& script_;
    std::filesystem::path folder_;
    std::deque<std::string_view> unscanned_;  ///< Sources in `script_`.
    std::deque<std::string> unsearched_;
    std::set<std::string> searched_;
    std::size_t entries_seen_ = 0;
    std::size_t bytes_ = 0;
};

}  // namespace

std::filesystem::path script_folder(const Script& script) {
    const std::filesystem::path name = std::filesystem::path(script.name).lexically_normal();
    std::filesystem::path folder = script.file;
    for (auto parts = std::distance(name.begin(), name.end()); parts > 0; --parts) {
        folder = folder.parent_path();
        while (folder.filename() == ".") folder = folder.parent_path();
    }
    return folder.empty() ? "." : folder;
}

Result<Script> read_script(Script script) {
    if (script.file.empty()) return script;
    Result<std::string> source = read_text_file(script.file, max_script_bytes);
    if (!source) return fail(script.name + ": " + source.error().message);
    script.source = std::move(*source);
    script.modules.clear();
    if (const Result<void> read = ModuleReader(script).read_all(); !read) return tl::unexpected(read.error());
    return script;
}

}  // namespace tumble::server
