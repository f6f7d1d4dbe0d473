// Comes before the Lua sandbox's sources, since Windows lacks memmem.
#pragma once

#include <cstddef>
#include <vector>

/// Knuth, Morris and Pratt's search, since a script's budget counts on linear time.
inline const void* memmem(const char* text, std::size_t text_size, const char* wanted, std::size_t wanted_size) {
    // The length of the longest proper prefix of `wanted` that ends at each of its bytes.
    std::vector<std::size_t> borders(wanted_size);
    const auto extended = [&](std::size_t matched, char byte) {
        while (matched > 0 && wanted[matched] != byte) matched = borders[matched - 1];
        return wanted[matched] == byte ? matched + 1 : 0;
    };
    for (std::size_t i = 1; i < wanted_size; ++i) borders[i] = extended(borders[i - 1], wanted[i]);
    std::size_t read = 0, matched = 0;
    while (matched < wanted_size && read < text_size) matched = extended(matched, text[read++]);
    return matched == wanted_size ? text + read - matched : nullptr;
}
