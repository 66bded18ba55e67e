// The lab, with the pattern readers. See bundle.js for why it imports the app.
import "../main";

export { LabPage } from "../pages/LabPage";
