#pragma once

#include "server/ops/access.hpp"
#include "server/ops/lifecycle.hpp"

namespace tumble::server {

/// The HTTP port's /healthz, /readyz, /metrics, /api/ and /files/.
class Routes {
public:
    struct Context {
        Host& host;
        const Lifecycle& lifecycle;
        LogSink log;
        OperatorAccess access;
        Scene scene;  ///< Of a new world that is given no other.
    };

    explicit Routes(Context context) : context_(std::move(context)) {}

    /// Returns false for a path that is none of those. Otherwise it responds: at once, or when a new world is
    /// built.
    bool answer(const WebRequest& request, const WebResponder& respond);

private:
    WebResponse answer_probe(const WebRequest& request);
    WebResponse answer_metrics(const WebRequest& request);

    /// In files_route.cpp.
    [[nodiscard]] WebResponse answer_file(const WebRequest& request) const;

    // These are in worlds_api.cpp. They return nothing if they will call `respond` later.
    std::optional<WebResponse> answer_api(const WebRequest& request, const WebResponder& respond);
    WebResponse answer_world(const WebRequest& request, const std::string& name);
    std::optional<WebResponse> create_world(const WebRequest& request, const WebResponder& respond);

    Context context_;
    std::shared_ptr<const Scene> scene_ = std::make_shared<const Scene>(std::move(context_.scene));
};

}  // namespace tumble::server
