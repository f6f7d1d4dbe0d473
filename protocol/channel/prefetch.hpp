#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>

// A crowd's state does not fit in the processor's cache, and waiting for it costs more than working on it.
namespace tumble {

/// Starts to load those bytes into the cache. They need not be valid.
inline void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t size = 1) {
#ifdef __GNUC__
    constexpr std::size_t cache_line = 64, most = 32 * cache_line;
    const auto* bytes = static_cast<const char*>(start);
    for (std::size_t at = 0; at < std::min(size, most); at += cache_line) __builtin_prefetch(bytes + at);
    if (size > 1) __builtin_prefetch(bytes + size - 1);
    // g++ drops a call to a function that only prefetches, as having no effect.
    __asm__ volatile("");
#endif
}

template <class List>
void prefetch_items(const List& list) {
    prefetch(std::data(list), std::size(list) * sizeof(*std::data(list)));
}

/// Visits each item in order. `first` is called for it two turns earlier, to prefetch it, and `second` one turn
/// earlier, to prefetch what it points to.
template <class Item, class First, class Second, class Visit>
void visit_with_prefetch(std::span<Item> items, First first, Second second, Visit visit) {
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i + 2 < items.size()) first(items[i + 2]);
        if (i + 1 < items.size()) second(items[i + 1]);
        visit(items[i]);
    }
}

}  // namespace tumble
