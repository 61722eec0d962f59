// Light or dark: the system's choice, until the user makes one.

import { useState } from "react";

const KEY = "metagraph-theme";
const page = document.documentElement;

page.dataset.theme = localStorage.getItem(KEY) ?? "";

function isDarkNow(): boolean {
  const { theme } = page.dataset;
  return theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

export function useTheme(): { isDark: boolean; toggle: () => void } {
  const [isDark, setDark] = useState(isDarkNow);
  const toggle = () => {
    page.dataset.theme = isDarkNow() ? "light" : "dark";
    localStorage.setItem(KEY, page.dataset.theme);
    setDark(isDarkNow());
  };
  return { isDark, toggle };
}
