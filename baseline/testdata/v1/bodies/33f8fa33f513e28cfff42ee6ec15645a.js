let count = 0;
more.onclick = () => total.textContent = ++count;
