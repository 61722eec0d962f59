#include "metagraph/catalog/downloads.h"

#include <algorithm>
#include <functional>
#include <map>

#include "metagraph/base/ascii.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/base/utc.h"
#include "metagraph/graph/cells.h"

namespace metagraph::catalog {
namespace {

using kcv::StoreId;

// A file has the same column under both, so that listing reads no text.
constexpr Bytes kListKey = "downloads";
constexpr Bytes kTextKey = "download_texts";

std::string column_of(std::string_view owner, std::string_view file_name) {
  std::string column;
  put_sized(column, owner);
  return column += file_name;
}

std::string encode(const Download& download) {
  std::string out;
  put_ordered(out, download.created);
  put_signed(out, download.rows);
  return out += static_cast<char>(download.has_more);
}

Download decode(const kcv::Cell& cell) {
  ByteReader column(cell.column);
  ByteReader value(cell.value);
  return {std::string(column.sized()), std::string(column.rest()),
          static_cast<graph::Time>(value.ordered()), value.signed_varint(), value.byte() != 0};
}

// It must be fit for a URL, a header and any file system.
std::string file_name_of(const Download& download, std::string_view kind) {
  std::string time = utc_text(download.created / 1000);
  time.pop_back();
  std::ranges::replace(time, ':', '-');
  std::ranges::replace(time, 'T', '_');
  std::string owner = download.owner;
  std::ranges::replace_if(owner, std::not_fn(ascii::is_alphanumeric), '_');
  return cat(owner, '_', kind, '_', time, download.has_more ? "_partial" : "", ".csv");
}

struct Listing {
  std::vector<Download> kept;  // The newest first.
  std::vector<Download> gone;
};

Listing read_listing(Session& session, const kcv::SliceQuery& query) {
  Arena arena;
  std::vector<Download> all;
  for (const kcv::Cell& cell : kcv::read_slice(session.store(), StoreId::System, query, arena)) {
    checkpoint();
    all.push_back(decode(cell));
  }
  std::ranges::stable_sort(all, std::greater(), &Download::created);
  const graph::Time oldest =
      session.byline().at - std::chrono::microseconds(kDownloadLifetime).count();
  Listing listing;
  std::map<std::string, std::size_t> counts;
  for (Download& each : all) {
    const bool is_kept = each.created >= oldest && ++counts[each.owner] <= kMostDownloadsPerRole;
    (is_kept ? listing.kept : listing.gone).push_back(std::move(each));
  }
  return listing;
}

void erase_gone(Session& session) {
  Arena arena;
  kcv::Mutation mutation;
  for (const Download& gone : read_listing(session, graph::whole_key(kListKey)).gone) {
    const Bytes column = arena.copy(column_of(gone.owner, gone.file_name));
    mutation.erased.insert(mutation.erased.end(), {{kListKey, column}, {kTextKey, column}});
  }
  session.store().mutate(StoreId::System, mutation, 0);
}

}  // namespace

std::string Downloads::add(std::string_view kind, const DownloadContent& content) {
  Download download{std::string(owner_), {}, session_.byline().at, content.rows, content.has_more};
  // A file of the same millisecond may have the name.
  for (;; download.created += 1000) {
    checkpoint();
    download.file_name = file_name_of(download, kind);
    const std::string column = column_of(owner_, download.file_name);
    const std::string value = encode(download);
    const kcv::Entry entry{{kListKey, column}, value};
    const kcv::ChangeId change = session_.next_change();
    if (!session_.store().claim(StoreId::System, {&entry, 1}, change)) continue;
    session_.store().mutate(StoreId::System, {.put = {{{kTextKey, column}, content.text}}}, change);
    erase_gone(session_);
    return download.file_name;
  }
}

std::vector<Download> Downloads::list() {
  Arena arena;
  const std::string prefix = column_of(owner_, "");
  return read_listing(session_, {kListKey, prefix, kcv::past_prefix(prefix, arena)}).kept;
}

std::optional<std::string_view> Downloads::text_of(std::string_view file_name, Arena& arena) {
  if (std::ranges::count(list(), file_name, &Download::file_name) == 0) return std::nullopt;
  const std::string column = column_of(owner_, file_name);
  const kcv::Slice cells = kcv::read_slice(session_.store(), StoreId::System,
                                           graph::one_cell({kTextKey, column}, arena), arena);
  if (cells.empty()) throw_damaged("a download has no text");
  return cells[0].value;
}

}  // namespace metagraph::catalog
