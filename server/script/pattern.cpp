#include "server/script/pattern.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cctype>
#include <cstring>
#include <vector>

#include "server/script/sandbox.hpp"

namespace tumble::server::lua {
namespace {

/// This also bounds the recursion depth of a search.
constexpr std::size_t max_pattern_bytes = 256;

constexpr std::size_t no_match = std::string_view::npos;

using ByteSet = std::bitset<256>;

std::size_t code_of(char byte) { return static_cast<unsigned char>(byte); }

/// What each byte stands for after a '%'. The classes hold only ASCII, whatever the locale.
const ByteSet& escaped_set(char letter) {
    static const std::array<ByteSet, 256> sets = [] {
        std::array<ByteSet, 256> made;
        for (std::size_t code = 0; code < made.size(); ++code) made[code].set(code);
        const std::initializer_list<std::pair<char, int (*)(int)>> classes{
            {'a', isalpha}, {'c', iscntrl}, {'d', isdigit}, {'g', isgraph}, {'l', islower},
            {'p', ispunct}, {'s', isspace}, {'u', isupper}, {'w', isalnum}, {'x', isxdigit}};
        for (const auto& [name, contains] : classes) {
            ByteSet& set = made[code_of(name)];
            for (int code = 0; code < 128; ++code) set[static_cast<std::size_t>(code)] = contains(code) != 0;
            made[code_of(name) - 'a' + 'A'] = ~set;
        }
        return made;
    }();
    return sets[code_of(letter)];
}

struct Item {
    enum class Kind : std::uint8_t { Run, Open, Close, BackReference, Balanced, Frontier, End };

    Kind kind = Kind::Run;
    std::size_t capture = 0;
    ByteSet set;
    std::size_t min_count = 1;  ///< How many bytes of `set` a Run must match.
    std::size_t max_count = 1;
    bool lazy = false;
    std::array<char, 2> brackets{};
};

struct Capture {
    bool is_position = false;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// A pattern as a list of items.
class Pattern {
public:
    Pattern(lua_State* state, std::string_view text) : anchored(text.starts_with('^')), state_(state), rest_(text) {
        if (text.size() > max_pattern_bytes) refuse("is over " + std::to_string(max_pattern_bytes) + " bytes");
        Sandbox::of(state).spend(4 * text.size());
        take("^");
        while (!rest_.empty()) items.push_back(read_item());
        if (!open_.empty()) refuse("has a ( without its )");
    }

    bool anchored;
    std::vector<Item> items;
    std::vector<Capture> captures;

private:
    using Kind = Item::Kind;

    [[noreturn]] void refuse(const std::string& problem) const { raise(state_, "the pattern " + problem); }

    bool take(std::string_view start) {
        if (!rest_.starts_with(start)) return false;
        rest_.remove_prefix(start.size());
        return true;
    }

    char take_byte() {
        if (rest_.empty()) refuse("ends too soon");
        return std::exchange(rest_, rest_.substr(1)).front();
    }

    Item read_item() {
        if (take("(")) {
            open_.push_back(captures.size());
            captures.push_back({.is_position = rest_.starts_with(')')});
            return {Kind::Open, open_.back()};
        }
        if (take(")")) {
            if (open_.empty()) refuse("has a ) without its (");
            const Item close{Kind::Close, open_.back()};
            open_.pop_back();
            return close;
        }
        if (rest_.size() == 1 && take("$")) return {Kind::End};
        if (take("%b")) return {.kind = Kind::Balanced, .brackets = {take_byte(), take_byte()}};
        if (take("%f")) {
            if (!take("[")) refuse("needs a [ after %f");
            return {.kind = Kind::Frontier, .set = read_set()};
        }
        if (rest_.size() > 1 && rest_[0] == '%' && rest_[1] >= '0' && rest_[1] <= '9') {
            take("%");
            const std::size_t capture = code_of(take_byte()) - '1';
            if (capture >= captures.size() || std::ranges::count(open_, capture) > 0) refuse("lacks that capture");
            return {Kind::BackReference, capture};
        }
        return read_run();
    }

    Item read_run() {
        Item run;
        if (take(".")) {
            run.set.set();
        } else if (take("[")) {
            run.set = read_set();
        } else {
            run.set = take("%") ? escaped_set(take_byte()) : ByteSet().set(code_of(take_byte()));
        }
        if (rest_.find_first_of("*+-?") != 0) return run;
        const char repeat = take_byte();
        run.min_count = repeat == '+' ? 1 : 0;
        run.max_count = repeat == '?' ? 1 : max_string_bytes;
        run.lazy = repeat == '-';
        return run;
    }

    /// Reads a set, whose '[' is already taken. A ']' that comes first is a member.
    ByteSet read_set() {
        const bool inverted = take("^");
        ByteSet set;
        for (bool first = true; first || !take("]"); first = false) {
            if (take("%")) {
                set |= escaped_set(take_byte());
                continue;
            }
            const std::size_t low = code_of(take_byte());
            const std::size_t high = !rest_.starts_with("-]") && take("-") ? code_of(take_byte()) : low;
            for (std::size_t code = low; code <= high; ++code) set.set(code);
        }
        return inverted ? ~set : set;
    }

    lua_State* state_;
    std::string_view rest_;
    std::vector<std::size_t> open_;
};

/// Tries a pattern on one text, backtracking.
struct Search {
    Sandbox& sandbox;
    Pattern& pattern;
    std::string_view text;

    /// Matches the items from `index` on at the offset `at`. Returns the end of the match, or no_match.
    std::size_t match(std::size_t index, std::size_t at) {
        for (; index < pattern.items.size() && at != no_match; ++index) {
            sandbox.spend(2);
            const Item& item = pattern.items[index];
            if (item.min_count != item.max_count) return repeat(item, index + 1, at);
            at = match_one(item, at);
        }
        return at;
    }

    std::size_t repeat(const Item& run, std::size_t next, std::size_t at) {
        std::size_t count = 0;
        const auto grows = [&] { return count < run.max_count && contains(run.set, at + count); };
        if (run.lazy) {
            for (;; ++count) {
                if (const std::size_t end = match(next, at + count); end != no_match || !grows()) return end;
            }
        }
        while (grows()) ++count;
        sandbox.spend(count / 2);
        for (++count; count-- > run.min_count;) {
            if (const std::size_t end = match(next, at + count); end != no_match) return end;
        }
        return no_match;
    }

    /// Matches an item that needs no backtracking.
    std::size_t match_one(const Item& item, std::size_t at) {
        switch (item.kind) {
            case Item::Kind::Run: return contains(item.set, at) ? at + 1 : no_match;
            case Item::Kind::Open: return pattern.captures[item.capture].begin = at;
            case Item::Kind::Close: return pattern.captures[item.capture].end = at;
            case Item::Kind::End: return at == text.size() ? at : no_match;
            case Item::Kind::Balanced: return match_balanced(item.brackets, at);
            case Item::Kind::Frontier: {
                const char before = at == 0 ? '\0' : text[at - 1];
                const char after = at == text.size() ? '\0' : text[at];
                return !item.set[code_of(before)] && item.set[code_of(after)] ? at : no_match;
            }
            case Item::Kind::BackReference: break;
        }
        const Capture& capture = pattern.captures[item.capture];
        const std::string_view earlier = text_of(capture);
        sandbox.spend(earlier.size() / 32);
        return !capture.is_position && text.substr(at).starts_with(earlier) ? at + earlier.size() : no_match;
    }

    std::size_t match_balanced(std::array<char, 2> brackets, std::size_t at) {
        if (!text.substr(at).starts_with(brackets[0])) return no_match;
        for (int depth = 1; ++at < text.size();) {
            sandbox.spend(1);
            if (text[at] != brackets[1]) {
                depth += text[at] == brackets[0] ? 1 : 0;
            } else if (--depth == 0) {
                return at + 1;
            }
        }
        return no_match;
    }

    [[nodiscard]] bool contains(const ByteSet& set, std::size_t at) const {
        return at < text.size() && set[code_of(text[at])];
    }

    [[nodiscard]] std::string_view text_of(const Capture& capture) const {
        return text.substr(capture.begin, capture.end - capture.begin);
    }
};

int push_span(lua_State* state, std::size_t begin, std::size_t end) {
    lua_pushinteger(state, static_cast<lua_Integer>(begin) + 1);
    lua_pushinteger(state, static_cast<lua_Integer>(end));
    return 2;
}

int push_miss(lua_State* state) {
    lua_pushnil(state);
    return 1;
}

int find_plain(lua_State* state, std::string_view text, std::string_view wanted, std::size_t start) {
    // Unlike string_view::find, memmem takes linear time.
    const auto* found =
        static_cast<const char*>(memmem(text.data() + start, text.size() - start, wanted.data(), wanted.size()));
    const std::size_t at = found == nullptr ? text.size() : static_cast<std::size_t>(found - text.data());
    Sandbox::of(state).spend((at - start + wanted.size()) / 8);
    return found == nullptr ? push_miss(state) : push_span(state, at, at + wanted.size());
}

}  // namespace

int find_pattern(lua_State* state) {
    const std::string_view text = text_at(state, 1);
    const std::string_view wanted = text_at(state, 2);
    const auto size = static_cast<lua_Integer>(text.size());
    const lua_Integer first = luaL_optinteger(state, 3, 1);
    if (first > size + 1) return push_miss(state);
    const auto start = static_cast<std::size_t>(std::max<lua_Integer>(first < 0 ? size + first : first - 1, 0));
    const bool plain = lua_toboolean(state, 4) != 0 || wanted.find_first_of("^$*+?.([%-") == wanted.npos;
    if (plain) return find_plain(state, text, wanted, start);

    Pattern pattern(state, wanted);
    Search search{Sandbox::of(state), pattern, text};
    for (std::size_t at = start; at <= (pattern.anchored ? start : text.size()); ++at) {
        const std::size_t end = search.match(0, at);
        if (end == no_match) continue;
        const auto count = static_cast<int>(pattern.captures.size());
        luaL_checkstack(state, 2 + count, nullptr);
        push_span(state, at, end);
        for (const Capture& capture : pattern.captures) {
            capture.is_position ? lua_pushinteger(state, static_cast<lua_Integer>(capture.begin) + 1)
                                : push_text(state, search.text_of(capture));
        }
        return 2 + count;
    }
    return push_miss(state);
}

}  // namespace tumble::server::lua
