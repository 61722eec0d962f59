// The stores without what a Screen hides, so that their readers need know nothing of policies.
#pragma once

#include "metagraph/catalog/session.h"

namespace metagraph::catalog {

/// How a hidden entity appears.
enum class Hidden : bool {
  /// As if it had never been, with its edges, tags and unique values. Only the taggings that its
  /// copies elsewhere need can still be read.
  Absent,
  /// The same, except that its lineage stays, as that of a nameless DataSet or Process whose own
  /// guid does not find it.
  Anonymous,
};

/// The name and qualified name of an anonymous entity.
constexpr std::string_view kAnonymousName = "(hidden)";

/// A DataSet or Process that stands for a hidden entity, and tells only whether it is deleted.
graph::Record anonymous(const graph::Record& record, const types::Registry& types,
                        const Screen& screen, Arena& arena);

/// It screens the edgestore, which then has no tombstones, and the graphindex, and writes to
/// neither. Whoever reads changes from the log must ask the screen about their events.
class ScreenedStore final : public kcv::Store {
 public:
  ScreenedStore(Session& unscreened, Screen& screen, Hidden hidden)
      : session_(unscreened), screen_(screen), hidden_(hidden) {}

  std::vector<kcv::Slice> read(kcv::StoreId store, std::span<const kcv::SliceQuery> queries,
                               Arena& arena) override;
  std::vector<Bytes> keys(kcv::StoreId store, const kcv::KeyQuery& query, Arena& arena) override;
  void mutate(kcv::StoreId store, const kcv::Mutation& mutation, kcv::ChangeId change) override;
  bool claim(kcv::StoreId store, std::span<const kcv::Entry> entries,
             kcv::ChangeId change) override;
  void lock(kcv::StoreId store, std::span<const kcv::Lock> locks) override;

 private:
  kcv::Store& unless_screened(kcv::StoreId store);
  // These give none for a cell that is not shown.
  std::optional<kcv::Cell> show_indexed(Bytes key, const kcv::Cell& cell);
  std::optional<kcv::Cell> show_of_vertex(const kcv::SliceQuery& query, kcv::Cell cell,
                                          Arena& arena);
  std::optional<kcv::Cell> anonymous_record(const graph::VertexId& id, kcv::Cell cell,
                                            Arena& arena);
  std::optional<kcv::Cell> anonymous_edge(const graph::VertexId& near, kcv::Cell cell,
                                          Arena& arena);

  Session& session_;
  Screen& screen_;
  Hidden hidden_;
};

}  // namespace metagraph::catalog
