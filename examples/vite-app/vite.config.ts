import skillkiln from "skillkiln/vite";
import { defineConfig } from "vite";

export default defineConfig({ plugins: [skillkiln()] });
