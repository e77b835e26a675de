import "./ui/theme.css";
import { createRoot } from "react-dom/client";
import { App } from "./shell/app.tsx";
import { takeTokenFromLink } from "./ui/token.ts";

takeTokenFromLink();
addEventListener("hashchange", takeTokenFromLink);

const root = document.getElementById("app");
if (root) createRoot(root).render(<App />);
