/** Shows how much of a corpus file has been sent. Without this script the form works all the same. */

const form = document.getElementById("upload");
const progress = form.querySelector("progress");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const request = new XMLHttpRequest(); // fetch cannot report an upload's progress.
  request.upload.onprogress = ({ loaded, total }) => Object.assign(progress, { value: loaded, max: total });
  request.onloadend = () => {
    if (request.status === 200) return location.assign(request.responseURL);
    form.querySelector("[role=alert]").hidden = false;
    form.querySelector("button").disabled = false;
  };
  request.open("POST", form.action);
  request.send(new FormData(form));
  progress.hidden = false;
  form.querySelector("button").disabled = true;
});
