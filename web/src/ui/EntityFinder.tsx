import { useCombobox } from "downshift";
import { Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type EntityRow, nameOf } from "../api/model";
import { useRead } from "../api/queries";
import { useSettled } from "./address";
import { TypeIcon } from "./entities";
import { Problem } from "./states";

export type Match = EntityRow & { is_near_match: boolean };

export function useMatches(text: string, typeName?: string) {
  return useRead<Match[]>("metagraph/search", {
    query: { query: text, typeName, limit: 8 },
    enabled: Boolean(text.trim() || typeName),
    keepsPrevious: true,
  });
}

/** A search finds the glossary's terms only when it asks for their type. */
export function useMatchingTerms(text: string): Match[] {
  const { data } = useRead<Match[]>("metagraph/search", {
    query: { query: text, typeName: "AtlasGlossaryTerm", limit: 3 },
    enabled: text.trim() !== "",
    keepsPrevious: true,
  });
  return (text.trim() && data?.filter((term) => !term.is_near_match)) || [];
}

/** A field that lists the best matches as one types. */
export function EntityFinder(props: {
  label: string;
  typeName?: string;
  pick: (entity: EntityRow) => void;
  /** For Enter while no match is chosen. Without it, that picks the best. */
  submit?: (text: string) => void;
  /** For Escape. */
  cancel?: () => void;
}): ReactNode {
  const [text, setText] = useState("");
  const settled = useSettled(text);
  const matches = useMatches(settled, props.typeName);
  const terms = useMatchingTerms(props.typeName ? "" : settled);
  const isAsking = Boolean(text.trim() || props.typeName);
  const items = isAsking
    ? [
        ...(matches.data ?? []).filter((each) => !each.is_near_match || terms.length === 0),
        ...terms,
      ]
    : [];
  const box = useCombobox({
    items,
    inputValue: text,
    selectedItem: null,
    itemToString: () => "",
    onSelectedItemChange: ({ selectedItem, type }) => {
      if (!selectedItem || type === useCombobox.stateChangeTypes.InputBlur) return;
      setText("");
      props.pick(selectedItem);
    },
  });
  const isShown = box.isOpen && isAsking && !matches.isPending;
  return (
    <div className="finder">
      <Search />
      <input
        {...box.getInputProps({
          placeholder: props.label,
          "aria-label": props.label,
          onChange: (event) => setText(event.currentTarget.value),
          onKeyDown: ({ key }) => {
            if (key === "Escape") props.cancel?.();
            if (key !== "Enter" || box.highlightedIndex >= 0) return;
            const isCurrent = text === settled && !matches.isPlaceholderData;
            if (props.submit) {
              setText("");
              props.submit(text);
            } else if (items[0] && isCurrent && text.trim()) {
              props.pick(items[0]);
            }
          },
        })}
      />
      <div className="menu" hidden={!isShown}>
        {items[0]?.is_near_match && (
          <p className="muted">Nothing matches exactly. These are near:</p>
        )}
        <ul {...box.getMenuProps({ "aria-label": "Matches" })}>
          {isShown &&
            items.map((item, index) => (
              <li key={item.guid} className="row" {...box.getItemProps({ item, index })}>
                <TypeIcon type={item.type_name} />
                <span className="grow">
                  <b className="clip">{nameOf(item)}</b>
                  <small className="clip">{item.qualified_name}</small>
                </span>
                {!props.typeName && <small>{item.type_name}</small>}
              </li>
            ))}
        </ul>
        <Problem error={matches.error} />
        {items.length === 0 && !matches.error && <p className="muted">Nothing matches.</p>}
      </div>
    </div>
  );
}
