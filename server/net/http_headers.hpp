#pragma once

#include <string>
#include <string_view>

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

// What a request's headers ask for. The sections are those of RFC 9110.
namespace tumble::server {

using HttpRequest = boost::beast::http::request<boost::beast::http::string_body>;

/// Joins all of a request's X-Forwarded-For headers, since a proxy may add a header instead of extending the client's.
std::string forwarded_for(const HttpRequest& request);

/// Whether Accept-Encoding allows gzip, and gives it at least the weight of no encoding (section 12.5.3).
bool prefers_gzip(const HttpRequest& request);

/// Whether the client waits for "100 Continue" before it sends its body (section 10.1.1).
bool expects_continue(const HttpRequest& request);

/// Whether If-None-Match says that the client has the file with this entity tag (section 13.1.2).
bool has_cached(const HttpRequest& request, std::string_view etag);

}  // namespace tumble::server
