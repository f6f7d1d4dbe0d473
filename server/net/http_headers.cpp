#include "server/net/http_headers.hpp"

#include <optional>

#include <boost/beast/core/string.hpp>
#include <boost/beast/http/rfc7230.hpp>

#include "protocol/message/text.hpp"

namespace tumble::server {
namespace {

using boost::beast::iequals;

/// Several headers of one name mean the same as one that lists all their values.
std::string joined_header(const HttpRequest& request, std::string_view name) {
    std::string list;
    for (auto [field, end] = request.equal_range(name); field != end; ++field) {
        list.append(list.empty() ? "" : ",").append(field->value());
    }
    return list;
}

/// A coding's q-value, from 0 to 1. One that cannot be read counts as a refusal.
double weight_in(const boost::beast::http::param_list& parameters) {
    for (const auto& [name, value] : parameters) {
        if (!iequals(name, "q")) continue;
        const double weight = parse_number<double>(value).value_or(0);
        return weight >= 0 && weight <= 1 ? weight : 0;
    }
    return 1;
}

}  // namespace

std::string forwarded_for(const HttpRequest& request) { return joined_header(request, "X-Forwarded-For"); }

bool prefers_gzip(const HttpRequest& request) {
    // Without the last comma, Beast 1.81 gives a bare coding at the end the parameters of the one before.
    const std::string list = joined_header(request, "Accept-Encoding") + ',';
    std::optional<double> gzip;
    std::optional<double> identity;
    double others = 0;
    for (const auto& [coding, parameters] : boost::beast::http::ext_list(list)) {
        if (iequals(coding, "gzip") || iequals(coding, "x-gzip")) gzip = weight_in(parameters);
        if (iequals(coding, "identity")) identity = weight_in(parameters);
        if (coding == "*") others = weight_in(parameters);
    }
    const double weight = gzip.value_or(others);
    return weight > 0 && weight >= identity.value_or(others);
}

bool expects_continue(const HttpRequest& request) {
    // HTTP/1.0 has no interim responses.
    const std::string list = joined_header(request, "Expect");
    return request.version() >= 11 && boost::beast::http::token_list(list).exists("100-continue");
}

bool has_cached(const HttpRequest& request, std::string_view etag) {
    // The comparison is the weak one, which looks only at the part in quotes.
    const std::string list = joined_header(request, "If-None-Match");
    return list == "*" || list.find(etag.substr(etag.find('"'))) != list.npos;
}

}  // namespace tumble::server
