#pragma once

#include <algorithm>
#include <cstring>
#include <exception>
#include <span>
#include <string>
#include <string_view>

#include <tumble.h>

#include "protocol/message/basics.hpp"

/// What crosses between C and C++: failures, structs of another version's size, text and vectors.
namespace tumble::capi {

/// Thrown by a check at any depth of a call, and caught by guarded().
struct Failure {
    TumbleStatus status = TUMBLE_BAD_ARGUMENT;
    std::string message;
};

/// Keeps the message for tumble_last_error(), and returns the status.
TumbleStatus report(TumbleStatus status, std::string_view message) noexcept;

/// Runs `call`, and turns any exception into a status. Every exported function that can fail uses it.
template <class Call>
TumbleStatus guarded(const Call& call) noexcept {
    try {
        call();
        return TUMBLE_OK;
    } catch (const Failure& failure) {
        return report(failure.status, failure.message);
    } catch (const std::exception& error) {
        return report(TUMBLE_FAILED, error.what());
    } catch (...) {
        return report(TUMBLE_FAILED, "an unknown failure");
    }
}

[[noreturn]] void refuse(std::string_view argument, std::string_view problem);

template <class T>
T& required(T* pointer, std::string_view argument) {
    if (pointer == nullptr) refuse(argument, "must not be null");
    return *pointer;
}

template <class T>
T accepted(Result<T> result, std::string_view argument) {
    if (!result) refuse(argument, result.error().message);
    return std::move(*result);
}

inline std::string text_or_empty(const char* text) { return text == nullptr ? "" : text; }

/// The size that the caller's struct states in its first field.
std::size_t stated_size(const void* record, std::string_view argument);

/// Reads a struct of any version. An older caller's missing fields stay zero. A newer one's extra fields must be zero.
void read_sized(const void* from, std::span<std::byte> to, std::string_view argument);

/// Fills a struct of any version, and keeps its `size`. A newer caller's extra fields become zero.
void write_sized(std::span<const std::byte> from, void* to, std::size_t size);

/// Null gives the defaults, which are all zero.
template <class Record>
Record read_record(const Record* from, std::string_view argument) {
    Record record{};
    if (from != nullptr) read_sized(from, std::as_writable_bytes(std::span(&record, 1)), argument);
    return record;
}

template <class Record>
void write_record(const Record& record, void* to, std::size_t size) {
    write_sized(std::as_bytes(std::span(&record, 1)), to, size);
}

/// Gives the number of `items`, and fills the caller's array with what `convert` makes of the first that fit.
template <class Record, class Items, class Convert>
void write_records(const Items& items, const Convert& convert, Record* to, std::uint32_t capacity, std::uint32_t* count,
                   std::string_view argument) {
    required(count, "count") = static_cast<std::uint32_t>(std::ranges::size(items));
    if (capacity == 0) return;
    const std::size_t stride = stated_size(to, argument);
    std::size_t written = 0;
    for (const auto& item : items) {
        if (written == capacity) break;
        write_record<Record>(convert(item), reinterpret_cast<std::byte*>(to) + stride * written++, stride);
    }
}

/// Refuses a bit that this version does not know.
void check_flags(std::uint32_t flags, std::uint32_t known, std::string_view argument);

/// Refuses NaN, and what is negative or over an hour.
double checked_seconds(double seconds, std::string_view argument);

/// Refuses what does not fit.
std::uint32_t narrowed(std::uint64_t value, std::string_view argument);

/// Refuses NaN, infinity and what is negative.
double checked_size(double value, std::string_view argument);

inline Vec3 from_c(const TumbleVec3& v) { return {v.x, v.y, v.z}; }
inline Quat from_c(const TumbleQuat& q) { return {q.x, q.y, q.z, q.w}; }
inline TumbleVec3 to_c(const Vec3& v) { return {v.x, v.y, v.z}; }
inline TumbleQuat to_c(const Quat& q) { return {q.x, q.y, q.z, q.w}; }
inline TumbleId to_c(BodyId id) { return static_cast<TumbleId>(id); }
inline TumbleId to_c(JointId id) { return static_cast<TumbleId>(id); }
inline TumbleId to_c(PlayerId id) { return static_cast<TumbleId>(id); }

constexpr std::uint32_t flag_if(bool condition, std::uint32_t flag) { return condition ? flag : 0; }

}  // namespace tumble::capi
