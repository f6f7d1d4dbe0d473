#include "protocol/message/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <numeric>
#include <system_error>
#include <vector>

#include <iconv.h>

namespace tumble {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t max_quoted_bytes = 128;

/// The length in bytes of the first character, or 0 if it is a control character or not UTF-8.
std::size_t printable_length(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;

    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length < 2 || length > 4 || length > text.size()) return 0;
    char32_t code = lead & (0x7FU >> length);
    for (const char next : text.substr(1, length - 1)) {
        if ((next & 0xC0) != 0x80) return 0;
        code = (code << 6) | (next & 0x3F);
    }
    // By length. Anything lower is overlong, or one of the control characters from U+0080 to U+009F.
    constexpr std::array<char32_t, 5> lowest{0, 0, 0xA0, 0x800, 0x1'0000};
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= lowest[length] && code <= 0x10'FFFF && !surrogate ? length : 0;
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

/// Null for UTF-8. Without a mark, the zero bytes of the first character tell, since our formats start in ASCII.
const char* wide_encoding(std::string_view bytes) {
    if (bytes.size() < 2) return nullptr;
    if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.substr(1).starts_with("\0\0\0"sv)) return "UTF-32LE";
    if (bytes.starts_with("\0\0"sv)) return "UTF-32BE";
    if (bytes.starts_with("\xFF\xFE") || bytes[1] == 0) return "UTF-16LE";
    if (bytes.starts_with("\xFE\xFF") || bytes[0] == 0) return "UTF-16BE";
    return nullptr;
}

Result<std::string> convert_to_utf8(std::string& bytes, const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return fail(std::string("this system cannot read ") + encoding + "; save it as UTF-8");
    }
    std::string text(2 * bytes.size(), '\0');
    char* in = bytes.data();
    char* out = text.data();
    std::size_t in_left = bytes.size();
    std::size_t out_left = text.size();
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    if (in_left > 0) return fail("byte " + std::to_string(bytes.size() - in_left) + " is not valid " + encoding);
    text.resize(text.size() - out_left);
    return text;
}

tl::unexpected<Error> read_failure() { return fail("cannot be read: " + std::generic_category().message(errno)); }

}  // namespace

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

std::string_view first_bytes(std::string_view text, std::size_t most) {
    while (most > 0 && most < text.size() && (text[most] & 0xC0) == 0x80) --most;
    return text.substr(0, most);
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

Result<std::string> to_utf8(std::string bytes) {
    const char* encoding = wide_encoding(bytes);
    Result<std::string> text = encoding ? convert_to_utf8(bytes, encoding) : Result<std::string>(std::move(bytes));
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    if (text && text->starts_with(mark)) text->erase(0, mark.size());
    return text;
}

Result<std::string> read_file(const std::filesystem::path& file, std::size_t max_bytes) {
    const auto close = [](std::FILE* open) { std::fclose(open); };
    const std::unique_ptr<std::FILE, decltype(close)> stream(std::fopen(file.c_str(), "rb"));
    if (!stream) return read_failure();

    // A pipe has no size, so the limit is checked while reading as well.
    std::error_code sizeless;
    const std::uintmax_t size = std::filesystem::file_size(file, sizeless);
    bool too_large = !sizeless && size > max_bytes;
    std::string bytes;
    std::array<char, 65536> block{};
    while (!too_large && !std::feof(stream.get())) {
        bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stream.get()));
        if (std::ferror(stream.get())) return read_failure();
        too_large = bytes.size() > max_bytes;
    }
    if (too_large) return fail("is larger than the limit of " + std::to_string(max_bytes) + " bytes");
    return bytes;
}

Result<std::string> read_text_file(const std::filesystem::path& file, std::size_t max_bytes) {
    return read_file(file, max_bytes).and_then(to_utf8);
}

}  // namespace tumble
