// A session whose store and directory lack what a Screen hides.
#pragma once

#include <memory>

#include "metagraph/catalog/forwarding_session.h"
#include "metagraph/catalog/screened_store.h"

namespace metagraph::catalog {

/// It costs nothing unless the screen hides something. If it does, it cannot write entities.
class ScreenedSession final : public ForwardingSession {
 public:
  /// By the session's own screen, if it has one.
  explicit ScreenedSession(Session& session, Hidden hidden = Hidden::Absent)
      : ScreenedSession(session.unscreened(), session.screen(), hidden) {}
  /// With no `screen`, no policy applies to it.
  ScreenedSession(Session& unscreened, Screen* screen, Hidden hidden = Hidden::Absent);
  ~ScreenedSession() override;

  kcv::Store& store() override;
  Directory& directory() override;
  Screen* screen() override { return screen_; }
  Session& unscreened() override { return parts_ ? ForwardingSession::unscreened() : *this; }

 private:
  struct Parts;

  Screen* screen_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace metagraph::catalog
