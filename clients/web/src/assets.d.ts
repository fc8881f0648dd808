// esbuild gathers every imported style sheet into one file.
declare module "*.css";
