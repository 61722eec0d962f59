#include "metagraph/catalog/screened_session.h"

#include <stdexcept>

#include "metagraph/catalog/screen.h"

namespace metagraph::catalog {
namespace {

using graph::VertexId;

constexpr std::size_t kLeastRefill = 256;

class ScreenedDirectory final : public Directory {
 public:
  ScreenedDirectory(Session& unscreened, Screen& screen) : session_(unscreened), screen_(screen) {}

  std::vector<VertexId> list(graph::Symbol type, std::optional<VertexId> after,
                             std::size_t limit) override {
    std::vector<VertexId> shown;
    for (std::size_t size = limit; shown.size() < limit; size = std::max(limit, kLeastRefill)) {
      const std::vector<VertexId> ids = session_.directory().list(type, after, size);
      screen_.load(ids);
      for (const VertexId& id : ids) {
        if (shown.size() < limit && screen_.sees(id)) shown.push_back(id);
      }
      if (ids.size() < size) break;
      after = ids.back();
    }
    return shown;
  }

  void scan_types(std::span<const graph::Symbol> types, Columns columns,
                  const RowVisitor& visit) override {
    session_.directory().scan_types(types, columns, screened(visit));
  }

  void scan_matching(const WordQuery& query, const RowVisitor& visit) override {
    session_.directory().scan_matching(query, screened(visit));
  }

  double scan_sample(const RowVisitor& visit) override {
    return session_.directory().scan_sample(screened(visit));
  }

  void apply(const DirectoryChanges&) override { throw_read_only(); }
  std::vector<std::size_t> lacking(std::span<const DirectoryRow>) override { throw_read_only(); }

 private:
  [[noreturn]] static void throw_read_only() {
    throw std::logic_error("a screened directory can only be searched");
  }

  RowVisitor screened(const RowVisitor& visit) {
    return [this, &visit](const DirectoryRow& row) {
      return !screen_.sees(row.vertex, row.type) || visit(row);
    };
  }

  Session& session_;
  Screen& screen_;
};

}  // namespace

struct ScreenedSession::Parts {
  Parts(Session& unscreened, Screen& screen, Hidden hidden)
      : store(unscreened, screen, hidden), directory(unscreened, screen) {}

  ScreenedStore store;
  ScreenedDirectory directory;
};

ScreenedSession::ScreenedSession(Session& unscreened, Screen* screen, Hidden hidden)
    : ForwardingSession(unscreened), screen_(screen) {
  if (screen != nullptr && screen->hides()) {
    parts_ = std::make_unique<Parts>(unscreened, *screen, hidden);
  }
}

ScreenedSession::~ScreenedSession() = default;

kcv::Store& ScreenedSession::store() { return parts_ ? parts_->store : ForwardingSession::store(); }

Directory& ScreenedSession::directory() {
  return parts_ ? parts_->directory : ForwardingSession::directory();
}

}  // namespace metagraph::catalog
