import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { useParameters } from "./address";

/** Sets the address's parameter `find`, by which a page narrows a list that it has. */
export function FindField({ label }: { label: string }): ReactNode {
  const [address, change] = useParameters();
  return (
    <div className="finder">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={address.get("find") ?? ""}
        onChange={(event) => change({ find: event.target.value }, { replace: true })}
      />
    </div>
  );
}
