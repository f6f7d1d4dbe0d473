#pragma once

#include <algorithm>
#include <cctype>
#include <optional>
#include <string>
#include <string_view>

namespace tumble::server::lua {

/// Walks through Lua source, and tells its code from its comments and strings.
class Scanner {
public:
    explicit Scanner(std::string_view source) : rest_(source) {}

    /// The next name, number or single other character of code, as a part of the source. Empty at the end.
    std::optional<std::string_view> next_word() {
        while (skip_blanks(), take_string()) continue;
        if (rest_.empty()) return {};
        const auto length = static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_letter) - rest_.begin());
        const std::string_view word = rest_.substr(0, std::max<std::size_t>(length, 1));
        rest_.remove_prefix(word.size());
        return word;
    }

    [[nodiscard]] std::string_view rest() const { return rest_; }

    bool take(std::string_view text) {
        if (!rest_.starts_with(text)) return false;
        rest_.remove_prefix(text.size());
        return true;
    }

    /// Comments count as blanks.
    void skip_blanks() {
        while (true) {
            rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n\f\v"), rest_.size()));
            if (!take("--")) return;
            if (!take_long_string()) rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
        }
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

private:
    static bool is_letter(char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
    }

    /// Returns what comes before `end`, and moves past both.
    std::string_view take_until(std::string_view end) {
        const std::string_view text = rest_.substr(0, rest_.find(end));
        rest_.remove_prefix(std::min(text.size() + end.size(), rest_.size()));
        return text;
    }

    std::optional<std::string_view> take_long_string() {
        const std::size_t second = rest_.starts_with('[') ? rest_.find_first_not_of('=', 1) : std::string_view::npos;
        if (second == std::string_view::npos || rest_[second] != '[') return {};
        rest_.remove_prefix(second + 1);
        return take_until(']' + std::string(second - 1, '=') + ']');
    }

    std::string_view rest_;
};

}  // namespace tumble::server::lua
