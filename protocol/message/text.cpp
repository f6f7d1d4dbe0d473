#include "protocol/message/text.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

namespace tumble {
namespace {

constexpr std::size_t max_quoted_bytes = 128;

/// The length in bytes of the first character, or 0 if it is a control character or not UTF-8.
std::size_t printable_length(std::string_view text) {
    rapidjson::MemoryStream bytes(text.data(), text.size());
    unsigned code = 0;
    if (!rapidjson::UTF8<>::Decode(bytes, &code)) return 0;
    const bool is_control = code < 0x20 || (code >= 0x7F && code <= 0x9F);
    return is_control ? 0 : bytes.Tell();
}

/// Appends whole characters until `limit` bytes are consumed, and returns the rest.
std::string_view append_escaped(std::string& out, std::string_view text, std::size_t limit) {
    const std::size_t keep = text.size() - std::min(limit, text.size());
    while (text.size() > keep) {
        const std::size_t length = printable_length(text);
        if (length > 0) {
            out += text.substr(0, length);
        } else {
            const auto byte = static_cast<unsigned char>(text.front());
            constexpr std::string_view digits = "0123456789abcdef";
            out += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text;
}

/// Counts insertions, deletions, replacements, and swaps of neighbours.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector edits(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
    std::iota(edits[0].begin(), edits[0].end(), 0);
    for (std::size_t i = 1; i <= from.size(); ++i) {
        edits[i][0] = i;
        for (std::size_t k = 1; k <= to.size(); ++k) {
            const std::size_t replaced = edits[i - 1][k - 1] + (from[i - 1] == to[k - 1] ? 0 : 1);
            edits[i][k] = std::min({replaced, edits[i - 1][k] + 1, edits[i][k - 1] + 1});
            const bool swapped = i > 1 && k > 1 && from[i - 1] == to[k - 2] && from[i - 2] == to[k - 1];
            if (swapped) edits[i][k] = std::min(edits[i][k], edits[i - 2][k - 2] + 1);
        }
    }
    return edits.back().back();
}

}  // namespace

bool is_utf8(std::string_view text) {
    rapidjson::MemoryStream bytes(text.data(), text.size());
    for (unsigned code = 0; bytes.Tell() < text.size();) {
        if (!rapidjson::UTF8<>::Decode(bytes, &code)) return false;
    }
    return true;
}

bool is_printable(std::string_view text) {
    while (!text.empty()) {
        const std::size_t length = printable_length(text);
        if (length == 0) return false;
        text.remove_prefix(length);
    }
    return true;
}

bool is_text(std::string_view text) {
    for (std::size_t end = 0; (end = text.find_first_of("\t\r\n")) != text.npos; text.remove_prefix(end + 1)) {
        if (!is_printable(text.substr(0, end))) return false;
    }
    return is_printable(text);
}

std::string escape(std::string_view text) {
    std::string out;
    append_escaped(out, text, text.size());
    return out;
}

std::string quote(std::string_view text) {
    std::string out = "\"";
    const std::string_view rest = append_escaped(out, text, max_quoted_bytes);
    return out + (rest.empty() ? "\"" : "...\"");
}

std::string_view first_bytes(std::string_view text, std::size_t max_size) {
    while (max_size > 0 && max_size < text.size() && (text[max_size] & 0xC0) == 0x80) --max_size;
    return text.substr(0, max_size);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> known) {
    word = word.substr(0, max_quoted_bytes);
    // An abbreviation such as "pos" is many edits from what it means.
    return *std::ranges::min_element(known, {}, [&](std::string_view candidate) {
        return std::pair(!candidate.starts_with(word), edit_distance(word, candidate));
    });
}

std::string describe_unknown(std::string_view what, std::string_view word, std::span<const std::string_view> known) {
    const std::string problem = "unknown " + std::string(what) + ' ' + quote(word);
    return known.empty() ? problem : problem + "; the nearest is " + quote(nearest(word, known));
}

}  // namespace tumble
