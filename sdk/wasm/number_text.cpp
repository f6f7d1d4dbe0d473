// The forms of std::to_chars that the module uses. They give the standard's text, without libc++'s 120 KB of tables.

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

using NumberText = std::array<char, 40>;

NumberText printed(const char* format, int precision, double value) {
    NumberText text{};
    std::snprintf(text.data(), text.size(), format, precision, value);
    return text;
}

std::to_chars_result copied(const NumberText& text, char* first, char* last) {
    const std::size_t size = std::strlen(text.data());
    if (size > static_cast<std::size_t>(last - first)) return {last, std::errc::value_too_large};
    return {std::copy_n(text.data(), size, first), {}};
}

}  // namespace

/// Only for the general format, and up to 17 digits.
std::to_chars_result std::to_chars(char* first, char* last, double value, std::chars_format /*format*/, int precision) {
    return copied(printed("%.*g", precision, value), first, last);
}

/// The shortest text that reads back exactly.
std::to_chars_result std::to_chars(char* first, char* last, double value) {
    for (int decimals = 0;; ++decimals) {
        NumberText text = printed("%.*e", decimals, value);
        char* const mark = std::strchr(text.data(), 'e');
        if (mark == nullptr) return copied(text, first, last);
        // Doubles are further apart above a power of two, so the next larger digit may read back when the nearest
        // fails.
        if (std::strtod(text.data(), nullptr) != value && mark[-1] != '9') ++mark[-1];
        if (std::strtod(text.data(), nullptr) != value) continue;
        const NumberText fixed = printed("%.*f", std::max(decimals - std::atoi(mark + 1), 0), value);
        return copied(std::strlen(fixed.data()) <= std::strlen(text.data()) ? fixed : text, first, last);
    }
}
